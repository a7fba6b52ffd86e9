#include "supply/media.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/home.h"
#include "base/proc.h"
#include "base/text.h"
#include "picture/pixels.h"

#define SAMPLE_RATE 44100
#define SOUND_SECONDS 5
#define NOTES_PER_SECOND 2
#define CHANNELS 2
#define ENCODE_SECONDS 120

/* From 0 to 1. */
static double
fraction_for(const char *name)
{
	return (double)strtoul(copy_bytes(text_digest(name, strlen(name)), 4), NULL, 16) / 0x10000;
}

static void
tint(unsigned char *pixel, double hue, double saturation, double brightness)
{
	for (int channel = 0; channel < 3; channel++) {
		double colour = 0.5 + 0.5 * cos(2 * M_PI * (hue - channel / 3.0));
		pixel[channel] = (unsigned char)(255 * brightness * (1 - saturation + saturation * colour));
	}
}

/* x and y run from 0 to 1. */
static void
paint(unsigned char *pixel, double x, double y, double variety)
{
	double ridge = 0.55 + 0.08 * sin(7 * x + 6 * variety) + 0.03 * sin(19 * x);
	bool is_house = x > 0.6 && x < 0.85 && y > 0.62 && y < 0.85;
	bool is_window = is_house && (int)(x * 40) % 3 == 1 && (int)(y * 40) % 3 == 1;

	if (is_house)
		tint(pixel, is_window ? 0.15 : variety, 0.8, is_window ? 1 : 0.6);
	else if (y > ridge)
		tint(pixel, 0.3 + variety / 5, 0.7, 0.75 - 0.5 * (y - ridge) + 0.06 * sin(90 * y + 25 * x));
	else if (hypot(x - 0.15 - 0.3 * variety, y - 0.2) < 0.1)
		tint(pixel, 0.14, 0.7, 1);
	else
		tint(pixel, 0.5 + variety / 3, 0.7 - y, 0.95);
}

void
media_make_picture(const char *path, const char *name, struct picture_size size, bool with_mask)
{
	const size_t width = size.width, height = size.height;
	struct picture picture = {size.width, size.height,
	                          allocate(width * height * sizeof(*picture.pixels))};
	double variety = fraction_for(name);

	for (size_t row = 0; row < height; row++) {
		for (size_t column = 0; column < width; column++) {
			unsigned char *pixel = (unsigned char *)&picture.pixels[row * width + column];
			double x = (double)column / (double)width, y = (double)row / (double)height;
			paint(pixel, x, y, variety);
			pixel[3] = with_mask && hypot(x - 0.4, (y - 0.55) / 1.4) < 0.2 ? 0 : 255;
		}
	}
	pixels_save(path, &picture);
	free(picture.pixels);
}

static void
add_little_endian(struct buf *out, long value, size_t bytes)
{
	for (size_t i = 0; i < bytes; i++)
		buf_add(out, &(unsigned char){(unsigned char)((unsigned long)value >> 8 * i)}, 1);
}

static double
tune(double seconds, int channel, double variety)
{
	static const int semitones[] = {0, 4, 7, 12, 9, 5, 2};
	double beat = seconds * NOTES_PER_SECOND;
	int note = semitones[((size_t)beat + 3 * (size_t)channel) % COUNT(semitones)];
	double phase = 2 * M_PI * (220 + 110 * variety) * pow(2, note / 12.0) * seconds;

	return exp(-3 * fmod(beat, 1)) * (0.5 * sin(phase) + 0.2 * sin(2 * phase));
}

void
media_make_sound(const char *path, const char *name)
{
	const long frames = (long)SAMPLE_RATE * SOUND_SECONDS, frame_bytes = 2L * CHANNELS;
	double variety = fraction_for(name);
	struct buf wav = {0};

	buf_printf(&wav, "RIFF");
	add_little_endian(&wav, 36 + frames * frame_bytes, 4);
	buf_printf(&wav, "WAVEfmt ");
	add_little_endian(&wav, 16, 4);
	add_little_endian(&wav, 1, 2); /* PCM */
	add_little_endian(&wav, CHANNELS, 2);
	add_little_endian(&wav, SAMPLE_RATE, 4);
	add_little_endian(&wav, SAMPLE_RATE * frame_bytes, 4);
	add_little_endian(&wav, frame_bytes, 2);
	add_little_endian(&wav, 16, 2);
	buf_printf(&wav, "data");
	add_little_endian(&wav, frames * frame_bytes, 4);
	for (long frame = 0; frame < frames; frame++)
		for (int channel = 0; channel < CHANNELS; channel++)
			add_little_endian(
			    &wav, lround(32767 * tune((double)frame / SAMPLE_RATE, channel, variety)), 2);
	file_write(path, wav.data, wav.length);
	buf_free(&wav);
}

bool
media_make_video(const char *path, const char *name, int seconds)
{
	const char *ffmpeg = find_program("ffmpeg");
	double variety = fraction_for(name);
	struct capture said = {.merge = true};

	if (!ffmpeg)
		return false;
	folder_make(path_parent(path));
	struct command encode = {
	    .argv = WORDS(
	        ffmpeg, "-loglevel", "error", "-y", "-f", "lavfi", "-i",
	        strf("testsrc2=size=256x192:rate=8:duration=%d,hue=h=%d", seconds, (int)(360 * variety)),
	        "-f", "lavfi", "-i",
	        strf("sine=frequency=%d:duration=%d", 220 + (int)(220 * variety), seconds), "-ac", "2",
	        "-pix_fmt", "yuv420p", "-f", "mp4", strf("file:%s", path))};
	if (proc_run(&encode, ENCODE_SECONDS, &said) == 0)
		return true;
	trace("ffmpeg %s while it made a video: %s", said.ending, text_last_lines(buf_text(&said.out), 1));
	file_remove(path);
	return false;
}
