#include "expect/decoder.h"

#include <string.h>

#include "base/home.h"

#define SMALLEST_CELL 4
#define MOST_CELLS_ALONG 96

void
frames_begin(struct frames *frames, unsigned width, unsigned height)
{
	unsigned side = ((width > height ? width : height) + MOST_CELLS_ALONG - 1) / MOST_CELLS_ALONG;

	frames->width = width;
	frames->height = height;
	frames->side = side > SMALLEST_CELL ? side : SMALLEST_CELL;
	frames->across = (width + frames->side - 1) / frames->side;
	frames->down = (height + frames->side - 1) / frames->side;
}

static void
add_cell(struct frames *frames, const uint8_t *pixels, size_t left, size_t top)
{
	size_t sums[4] = {0}, count = 0;
	uint8_t mean[4];

	for (size_t y = top; y < top + frames->side && y < frames->height; y++) {
		for (size_t x = left; x < left + frames->side && x < frames->width; x++, count++) {
			const uint8_t *pixel = pixels + 4 * (y * frames->width + x);
			for (size_t channel = 0; channel < COUNT(sums); channel++)
				sums[channel] += (size_t)(channel < 3 ? pixel[channel] : 255) * pixel[3];
		}
	}
	for (size_t channel = 0; channel < COUNT(sums); channel++)
		mean[channel] = (uint8_t)(count ? sums[channel] / (255 * count) : 0);
	buf_add(&frames->cells, mean, sizeof(mean));
}

void
frames_add(struct frames *frames, const uint8_t *pixels)
{
	frames->count++;
	for (size_t top = 0; top < frames->height && frames->cells.length < MOST_BYTES; top += frames->side)
		for (size_t left = 0; left < frames->width; left += frames->side)
			add_cell(frames, pixels, left, top);
}

const char *
decoder_complaint(const struct capture *capture)
{
	const char *line = text_last_lines(buf_text(&capture->err), 1), *cause = strrchr(line, ':');

	if (*line == '[' && strchr(line, ']'))
		cause = strchr(line, ']');
	return strf("ffmpeg cannot read it (%s)",
	            *line ? text_shorten(text_trim(cause ? cause + 1 : line), 200) : capture->ending);
}

const char *
decoder_run(const char *const *arguments, const struct buf *input, void (*take)(struct capture *),
            void *context)
{
	struct capture capture = {.progress = take, .context = context};
	struct list argv = {0};

	if (input) {
		capture.input = input->data;
		capture.input_length = input->length;
	}
	list_extend(&argv, WORDS(need_program("ffmpeg"), "-nostdin", "-v", "error", ONLY_THIS_FILE));
	list_extend(&argv, arguments);
	int code = proc_run(&(struct command){.argv = argv.items}, DECODE_SECONDS, &capture);
	take(&capture);
	buf_free(&capture.out);
	return code == 0 ? NULL : decoder_complaint(&capture);
}
