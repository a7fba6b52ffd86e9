#include "expect/media.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/filename.h"
#include "base/home.h"
#include "base/proc.h"
#include "base/text.h"
#include "expect/webp.h"
#include "picture/picture.h"

#define SILENCE_DB (-120)

bool
media_is_named(const char *filename)
{
	enum file_kind kind = file_kind_of(filename);
	bool is_unreadable = any_word(ends_with, text_lower(filename),
	                              WORDS(".svg", ".mid", ".midi", ".sf2", ".raw", ".heic", ".heif"));

	return (kind == FILE_PICTURE || kind == FILE_VIDEO || kind == FILE_SOUND) && !is_unreadable;
}

static void
take_frames(struct capture *capture)
{
	struct frames *frames = capture->context;
	struct buf *out = &capture->out;
	size_t size = (size_t)frames->width * frames->height * 4, used = 0;

	for (; out->length - used >= size; used += size)
		frames_add(frames, (const uint8_t *)out->data + used);
	if (used)
		buf_consume(out, used);
}

static void
take_samples(struct capture *capture)
{
	struct sound *sound = capture->context;
	struct buf *out = &capture->out;

	if (!out->length)
		return;
	if (sound->samples.length < MOST_BYTES)
		buf_add(&sound->samples, out->data, out->length);
	buf_consume(out, out->length);
}

static double
ratio(const char *text)
{
	char *slash;
	double above = strtod(text, &slash), below = *slash == '/' ? strtod(slash + 1, NULL) : 1;

	return below > 0 ? above / below : 0;
}

static const char *
load_frames(const char *input, const json *stream, struct media *media)
{
	double width = json_number(stream, "width"), height = json_number(stream, "height");

	if (width < 1 || height < 1 || width > PICTURE_MAX_SIDE || height > PICTURE_MAX_SIDE)
		return strf("ffmpeg cannot read it (it has frames of %g by %g pixels)", width, height);
	media->pixel_format = json_string(stream, "pix_fmt");
	frames_begin(&media->frames, (unsigned)width, (unsigned)height);
	/* With one frame for each second, no ffmpeg repeats or drops any. */
	const char *error = decoder_run(
	    WORDS("-noautorotate", "-i", input, "-map", strf("0:%.0f", json_number(stream, "index")), "-vf",
	          "settb=1,setpts=N", "-r", "1", "-pix_fmt", "rgba", "-f", "rawvideo", "-"),
	    NULL, take_frames, &media->frames);
	if (media->frames.count > 1)
		media->frames.rate = ratio(json_string_or(stream, "avg_frame_rate", "0"));
	if (media->frames.count > 1 && media->frames.rate == 0)
		media->frames.rate = ratio(json_string_or(stream, "r_frame_rate", "0"));
	return error;
}

static const char *
load_sound(const char *input, const json *stream, struct sound *sound)
{
	const char *codec = json_string(stream, "codec_name");

	sound->rate = (unsigned)ratio(json_string_or(stream, "sample_rate", "0"));
	sound->channels = (unsigned)json_number(stream, "channels");
	sound->is_lossless = starts_with(codec, "pcm_") || same(codec, "flac") || same(codec, "alac");
	if (!sound->rate || !sound->channels)
		return "ffmpeg cannot read it (its sound has no rate or no channel)";
	const char *error =
	    decoder_run(WORDS("-i", input, "-map", "0:a:0", "-f", "f32le", "-"), NULL, take_samples, sound);
	sound->length = sound->samples.length / sizeof(float) / sound->channels;
	return error;
}

static const char *
load_streams(const char *path, struct media *media)
{
	const char *input = strf("file:%s", path), *error = NULL;
	struct capture probe = {0};

	if (proc_run(&(struct command){.argv = WORDS(need_program("ffprobe"), "-v", "error", ONLY_THIS_FILE,
	                                             "-show_streams", "-of", "json", input)},
	             DECODE_SECONDS, &probe) != 0)
		return decoder_complaint(&probe);
	JSON_EACH (stream, json_get(json_parse(probe.out.data, probe.out.length, NULL), "streams")) {
		const char *type = error ? NULL : json_string(stream, "codec_type");
		bool is_cover = json_number(json_get(stream, "disposition"), "attached_pic") != 0;
		if (same(type, "video") && !is_cover && !media->frames.width)
			error = load_frames(input, stream, media);
		else if (same(type, "audio") && !media->sound.rate)
			error = load_sound(input, stream, &media->sound);
	}
	return error;
}

struct media
media_load(const char *path)
{
	struct media media = {0};

	media.error = webp_is_animated(path) ? webp_load_animation(path, &media) : load_streams(path, &media);
	if (!media.error && !media.frames.count && !media.sound.length)
		media.error = "ffmpeg finds no frame and no sound in it";
	if (media.frames.cells.length >= MOST_BYTES || media.sound.samples.length >= MOST_BYTES)
		media.error = "it is too long for ct to hold; shorten it, or list its node under ignore";
	return media;
}

void
media_free(struct media *media)
{
	buf_free(&media->frames.cells);
	buf_free(&media->sound.samples);
}

static double
media_seconds(const struct media *media)
{
	return fmax(media->frames.rate > 0 ? (double)media->frames.count / media->frames.rate : 0,
	            media->sound.rate ? (double)media->sound.length / media->sound.rate : 0);
}

static double
loudness(const struct sound *sound)
{
	const float *samples = (const float *)sound->samples.data;
	size_t count = sound->length * sound->channels;
	double power = 0;

	for (size_t i = 0; i < count; i++)
		power += (double)samples[i] * samples[i] / (double)count;
	return power > 0 ? fmax(10 * log10(power), SILENCE_DB) : SILENCE_DB;
}

void
media_describe(const char *path, json *into)
{
	struct media media = media_load(path);

	if (media.error) {
		json_set_string(into, "error", media.error);
		media_free(&media);
		return;
	}
	if (media_seconds(&media) > 0)
		json_set_number(into, "duration", media_seconds(&media));
	if (media.sound.length) {
		json_set_number(into, "sample_rate", media.sound.rate);
		json_set_number(into, "channels", media.sound.channels);
		json_set_number(into, "loudness", loudness(&media.sound));
	}
	if (media.frames.count) {
		json_set_number(into, "frames", (double)media.frames.count);
		json_set_number(into, "width", media.frames.width);
		json_set_number(into, "height", media.frames.height);
		json_set_string(into, "pixel_format", media.pixel_format);
	}
	if (media.frames.rate > 0)
		json_set_number(into, "frame_rate", media.frames.rate);
	media_free(&media);
}
