#include "expect/media_difference.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "expect/spectrum.h"
#include "picture/pixels.h"

/* Two encoders at a usual quality stay within about two thirds of these. */
#define CELL_TOLERANCE 40
#define MEAN_TOLERANCE 6
#define SPECTRUM_TOLERANCE 0.25
#define SAMPLE_TOLERANCE 2
/* Lossy codecs pad to a whole block. */
#define PADDING_SECONDS 0.06
#define RATE_TOLERANCE 0.01
#define PLOT_WIDTH 640
#define PLOT_HEIGHT 160

static double
tolerance_or(const json *expect, double usual)
{
	return json_has(expect, "tolerance") ? json_number(expect, "tolerance") : usual;
}

static void
set_pixel(const struct picture *picture, size_t x, size_t y, uint8_t grey, bool is_red)
{
	uint8_t colour[] = {is_red ? 255 : grey, is_red ? 0 : grey, is_red ? 0 : grey, 255};

	memcpy(&picture->pixels[y * picture->width + x], colour, sizeof(colour));
}

static struct picture
new_picture(unsigned width, unsigned height)
{
	return (struct picture){width, height, allocate((size_t)width * height * sizeof(uint32_t))};
}

static const uint8_t *
cell_at(const struct frames *frames, size_t frame, size_t cell)
{
	return (const uint8_t *)frames->cells.data + 4 * (frame * frames->across * frames->down + cell);
}

static struct picture
draw_frame(const struct frames *expected, const struct frames *actual, size_t frame, double tolerance)
{
	unsigned zoom = PLOT_WIDTH / (expected->across > expected->down ? expected->across : expected->down);
	struct picture picture = new_picture(expected->across * zoom, expected->down * zoom);

	for (size_t y = 0; y < picture.height; y++) {
		for (size_t x = 0; x < picture.width; x++) {
			size_t cell = y / zoom * expected->across + x / zoom;
			const uint8_t *was = cell_at(expected, frame, cell);
			set_pixel(&picture, x, y, (uint8_t)(160 + (was[0] + was[1] + was[2]) / 9),
			          pixel_distance(was, cell_at(actual, frame, cell)) > tolerance);
		}
	}
	return picture;
}

/* Compression errs both ways, so a shift of the whole frame shows at far less than the tolerance. */
static const char *
frame_mismatch(const struct frames *expected, const struct frames *actual, size_t frame, const json *expect,
               double *tolerance)
{
	size_t cells = (size_t)expected->across * expected->down, differing = 0;
	double mean = 0;
	int largest = 0;

	*tolerance = tolerance_or(expect, CELL_TOLERANCE);
	for (size_t cell = 0; cell < cells; cell++) {
		int distance =
		    (int)pixel_distance(cell_at(expected, frame, cell), cell_at(actual, frame, cell));
		differing += distance > *tolerance;
		largest = distance > largest ? distance : largest;
		mean += distance / (double)cells;
	}
	double percent = 100.0 * (double)differing / (double)cells;
	if (percent > json_number(expect, "max_differing_percent"))
		return strf("in %.3g%% of the picture, by up to %d of 255 where the tolerance is %g", percent,
		            largest, *tolerance);
	if (json_has(expect, "tolerance") || json_has(expect, "max_differing_percent") ||
	    mean <= MEAN_TOLERANCE)
		return NULL;
	*tolerance = MEAN_TOLERANCE;
	return strf("all over, by %.1f of 255 on average where the tolerance is %g", mean, *tolerance);
}

static struct media_difference
compare_frames(const struct frames *expected, const struct frames *actual, const json *expect)
{
	struct media_difference found = {.seconds = -1};
	size_t shared = expected->count < actual->count ? expected->count : actual->count, frame = 0;
	const char *how = NULL;
	double tolerance = 0;

	if (shared && (expected->width != actual->width || expected->height != actual->height)) {
		found.mismatch = strf("is %u by %u pixels, not %u by %u", actual->width, actual->height,
		                      expected->width, expected->height);
		return found;
	}
	while (frame < shared && !(how = frame_mismatch(expected, actual, frame, expect, &tolerance)))
		frame++;
	if (how)
		found.picture = draw_frame(expected, actual, frame, tolerance);
	if (expected->rate > 0 && (how || expected->count != actual->count))
		found.seconds = (double)frame / expected->rate;
	if (expected->count != actual->count)
		found.mismatch =
		    strf("has %zu frame%s, not %zu%s", actual->count, plural(actual->count), expected->count,
		         how ? strf(", and differs from frame %zu", frame + 1) : "");
	else if (how)
		found.mismatch =
		    strf("differs %s%s", shared > 1 ? strf("from frame %zu of %zu, ", frame + 1, shared) : "",
		         how);
	else if (fabs(expected->rate - actual->rate) > RATE_TOLERANCE * expected->rate)
		found.mismatch = strf("has %.4g frames a second, not %.4g", actual->rate, expected->rate);
	return found;
}

static double
peak_between(const struct sound *sound, const struct sound *less, size_t from, size_t to)
{
	double peak = 0;

	for (size_t at = from; at < to; at++)
		for (unsigned channel = 0; channel < sound->channels; channel++)
			peak = fmax(peak, fabs(sound_sample(sound, at, channel) -
			                       (less ? sound_sample(less, at, channel) : 0)));
	return peak;
}

/* The expected sound's outline above, and the actual one's below. */
static struct picture
draw_sounds(const struct sound *const sounds[2], size_t length, const bool *differs)
{
	struct picture picture = new_picture(PLOT_WIDTH, PLOT_HEIGHT);
	double quarter = PLOT_HEIGHT / 4.0;

	for (size_t x = 0; x < PLOT_WIDTH; x++) {
		size_t from = x * length / PLOT_WIDTH, to = (x + 1) * length / PLOT_WIDTH;
		double peaks[] = {peak_between(sounds[0], NULL, from, to),
		                  peak_between(sounds[1], NULL, from, to)};
		for (size_t y = 0; y < PLOT_HEIGHT; y++) {
			bool is_lower = y >= PLOT_HEIGHT / 2;
			bool is_inside =
			    fabs((double)y - quarter * (is_lower ? 3 : 1)) <= peaks[is_lower] * (quarter - 2);
			set_pixel(&picture, x, y, is_inside ? 130 : 240,
			          is_inside && differs[from / SPECTRUM_WINDOW]);
		}
	}
	return picture;
}

static bool
window_differs(const struct sound *expected, const struct sound *actual, size_t from, size_t to,
               const json *expect)
{
	if (expected->is_lossless && actual->is_lossless &&
	    peak_between(expected, actual, from, to) > tolerance_or(expect, SAMPLE_TOLERANCE) / 255)
		return true;
	return spectrum_distance(expected, actual, from, to) >
	       fmax(SPECTRUM_TOLERANCE, tolerance_or(expect, 0) / 255);
}

static struct media_difference
compare_signals(const struct sound *expected, const struct sound *actual, const json *expect)
{
	struct media_difference found = {.seconds = -1};
	size_t shared = expected->length < actual->length ? expected->length : actual->length;
	size_t longer = expected->length + actual->length - shared, windows = longer / SPECTRUM_WINDOW + 1,
	       differing = 0;
	double rate = expected->rate,
	       slack = expected->is_lossless && actual->is_lossless ? 0 : PADDING_SECONDS;
	bool *differs = allocate(windows * sizeof(*differs)),
	     has_other_length = (double)(longer - shared) / rate > slack;

	for (size_t window = 0; window < windows; window++) {
		size_t from = window * SPECTRUM_WINDOW, to = from + SPECTRUM_WINDOW;
		differs[window] = to > shared && has_other_length;
		differs[window] |= from < shared &&
		                   window_differs(expected, actual, from, to < shared ? to : shared, expect);
		if (differs[window] && !differing++)
			found.seconds = (double)from / rate;
	}
	double percent = 100.0 * (double)differing / (double)windows;
	if (has_other_length)
		found.mismatch = strf("has %.6g s of sound, not %.6g", (double)actual->length / rate,
		                      (double)expected->length / rate);
	else if (percent > json_number(expect, "max_differing_percent"))
		found.mismatch =
		    strf("sounds different from %.2f s on, for %.3g%% of its length", found.seconds, percent);
	if (found.mismatch)
		found.picture = draw_sounds((const struct sound *const[]){expected, actual}, longer, differs);
	free(differs);
	return found;
}

static struct media_difference
compare_sounds(const struct sound *expected, const struct sound *actual, const json *expect)
{
	struct media_difference found = {.seconds = -1};

	if (!expected->length != !actual->length)
		found.mismatch = actual->length ? "has sound, and should have none" : "has no sound";
	else if (expected->length && expected->rate != actual->rate)
		found.mismatch = strf("has a sample rate of %u, not %u", actual->rate, expected->rate);
	else if (expected->length && expected->channels != actual->channels)
		found.mismatch = strf("has %u channel%s, not %u", actual->channels, plural(actual->channels),
		                      expected->channels);
	else if (expected->length)
		found = compare_signals(expected, actual, expect);
	return found;
}

struct media_difference
media_compare(const struct media *expected, const struct media *actual, const json *expect)
{
	struct media_difference found = compare_frames(&expected->frames, &actual->frames, expect);

	return found.mismatch ? found : compare_sounds(&expected->sound, &actual->sound, expect);
}
