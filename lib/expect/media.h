/* Sound, video and pictures other than a still PNG, as ffmpeg decodes them. */
#ifndef CT_EXPECT_MEDIA_H
#define CT_EXPECT_MEDIA_H

#include <stdint.h>

#include "base/json.h"

/* Frames as the means of square cells, which lossy encoders change far less than single pixels. */
struct frames {
	unsigned width, height, side; /* in pixels, of a frame and of a cell */
	unsigned across, down;        /* in cells */
	size_t count;
	double rate;      /* a second; 0 for a still picture */
	struct buf cells; /* frame after frame: red, green and blue times alpha, and alpha */
};

struct sound {
	unsigned rate, channels;
	size_t length; /* in samples of one channel */
	bool is_lossless;
	struct buf samples; /* interleaved floats */
};

/* It has no frames, or no sound, where those are zero. */
struct media {
	const char *error; /* why it cannot be read */
	const char *pixel_format;
	struct frames frames;
	struct sound sound;
};

/* Whether ffmpeg is the one to read a file of this name. */
bool media_is_named(const char *filename);
/* The ending of path says what it may be. A missing ffmpeg ends the program. */
struct media media_load(const char *path);
void media_free(struct media *media);
double media_seconds(const struct media *media);
/* Add what assertions are given of it, as ct-expect(1) lists that. */
void media_describe(const char *path, json *into);

void frames_begin(struct frames *frames, unsigned width, unsigned height);
/* From RGBA. */
void frames_add(struct frames *frames, const uint8_t *pixels);
/* Run ffmpeg with these arguments, giving its output to take as it comes. NULL, or why it failed. */
const char *media_decode(const char *const *arguments, const struct buf *input,
                         void (*take)(struct buf *out, void *context), void *context);

#endif
