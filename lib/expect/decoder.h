/* Running ffmpeg, and the frames and sound that ct keeps of its output. */
#ifndef CT_EXPECT_DECODER_H
#define CT_EXPECT_DECODER_H

#include <stdint.h>

#include "base/proc.h"

#define DECODE_SECONDS 600
/* Of the cells, and of the samples: 20 minutes of stereo, or 10,000 frames. */
#define MOST_BYTES (448 * MIB)
/* A file is not to name others, as a playlist would. */
#define ONLY_THIS_FILE "-protocol_whitelist", "file,pipe"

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

void frames_begin(struct frames *frames, unsigned width, unsigned height);
/* From RGBA. */
void frames_add(struct frames *frames, const uint8_t *pixels);
/* Run ffmpeg with these arguments, giving its output to take as it comes. NULL, or why it failed. */
const char *decoder_run(const char *const *arguments, const struct buf *input,
                        void (*take)(struct capture *capture), void *context);
/* Its last line, without the file's path and the decoder's address. */
const char *decoder_complaint(const struct capture *capture);

#endif
