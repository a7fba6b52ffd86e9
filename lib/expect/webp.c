#include "expect/webp.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/json.h"
#include "picture/picture.h"

/* The layout is that of RFC 9649. */
#define RIFF_HEADER 12
#define CHUNK_HEADER 8
#define FLAGS_AT (RIFF_HEADER + CHUNK_HEADER)
#define EXTENDED_HEADER (FLAGS_AT + 10)
#define FRAME_HEADER 16
#define HAS_ANIMATION 0x02
#define HAS_ALPHA 0x10
#define REPLACES 0x02
#define IS_ERASED_AFTER 0x01

struct patch {
	size_t left, top, width, height;
	uint8_t flags;
};

struct animation {
	struct frames *frames;
	struct buf patches; /* a struct patch for each frame */
	uint8_t *canvas;
};

static size_t
number_at(const char *bytes, size_t length)
{
	size_t number = 0;

	while (length--)
		number = number << 8 | (uint8_t)bytes[length];
	return number;
}

static void
add_number(struct buf *out, size_t number, size_t length)
{
	for (; length--; number >>= 8)
		buf_add(out, &(uint8_t){number & 0xff}, 1);
}

bool
webp_is_animated(const char *path)
{
	char head[EXTENDED_HEADER];
	FILE *file = fopen(path, "rb");
	bool is_whole = file && fread(head, sizeof(head), 1, file) == 1;

	if (file)
		fclose(file);
	return is_whole && memcmp(head + 8, "WEBPVP8X", 8) == 0 && (head[FLAGS_AT] & HAS_ANIMATION);
}

/* A frame's chunks, as a file of their own. */
static void
add_still(struct buf *stills, struct patch patch, const char *chunks, size_t length)
{
	buf_add(stills, "RIFF", 4);
	add_number(stills, EXTENDED_HEADER - CHUNK_HEADER + length, 4);
	buf_add(stills, "WEBPVP8X", 8);
	add_number(stills, EXTENDED_HEADER - FLAGS_AT, 4);
	add_number(stills, HAS_ALPHA, 4);
	add_number(stills, patch.width - 1, 3);
	add_number(stills, patch.height - 1, 3);
	buf_add(stills, chunks, length);
}

static void
blend(uint8_t *under, const uint8_t *over)
{
	unsigned shown = under[3] * (255U - over[3]) / 255, alpha = over[3] + shown;

	for (size_t channel = 0; channel < 3 && alpha; channel++)
		under[channel] = (uint8_t)((over[channel] * over[3] + under[channel] * shown) / alpha);
	under[3] = (uint8_t)alpha;
}

static void
show_patch(const struct animation *animation, struct patch patch, const uint8_t *pixels)
{
	size_t stride = 4 * (size_t)animation->frames->width;
	uint8_t *corner = animation->canvas + patch.top * stride + 4 * patch.left;

	for (size_t y = 0; y < patch.height; y++, pixels += 4 * patch.width) {
		if (patch.flags & REPLACES)
			memset(corner + y * stride, 0, 4 * patch.width);
		for (size_t x = 0; x < patch.width; x++)
			blend(corner + y * stride + 4 * x, pixels + 4 * x);
	}
	frames_add(animation->frames, animation->canvas);
	for (size_t y = 0; y < patch.height && (patch.flags & IS_ERASED_AFTER); y++)
		memset(corner + y * stride, 0, 4 * patch.width);
}

static void
take_patches(struct capture *capture)
{
	const struct animation *animation = capture->context;
	struct buf *out = &capture->out;
	const struct patch *patches = (const struct patch *)animation->patches.data;

	while (animation->frames->count < animation->patches.length / sizeof(*patches)) {
		struct patch patch = patches[animation->frames->count];
		if (out->length < 4 * patch.width * patch.height)
			return;
		show_patch(animation, patch, (const uint8_t *)out->data);
		buf_consume(out, 4 * patch.width * patch.height);
	}
}

/* Returns its length in seconds, or -1 if a chunk reaches beyond the file or the canvas. */
static double
split(const struct buf *file, struct animation *animation, struct buf *stills)
{
	double seconds = 0;

	for (size_t at = RIFF_HEADER, length; at + CHUNK_HEADER <= file->length;
	     at += CHUNK_HEADER + length + length % 2) {
		const char *body = file->data + at + CHUNK_HEADER;
		length = number_at(body - 4, 4);
		if (length > file->length - at - CHUNK_HEADER)
			return -1;
		if (memcmp(file->data + at, "ANMF", 4) != 0 || length < FRAME_HEADER)
			continue;
		struct patch patch = {2 * number_at(body, 3), 2 * number_at(body + 3, 3),
		                      number_at(body + 6, 3) + 1, number_at(body + 9, 3) + 1,
		                      (uint8_t)body[15]};
		if (patch.left + patch.width > animation->frames->width ||
		    patch.top + patch.height > animation->frames->height)
			return -1;
		buf_add(&animation->patches, &patch, sizeof(patch));
		add_still(stills, patch, body + FRAME_HEADER, length - FRAME_HEADER);
		seconds += (double)number_at(body + 12, 3) / 1000;
	}
	return seconds;
}

const char *
webp_load_animation(const char *path, struct media *media)
{
	struct animation animation = {.frames = &media->frames};
	struct buf file = {0}, stills = {0};
	const char *error = "it is a damaged WebP animation";

	if (!file_read(path, JSON_MAX_BYTES, &file) || file.length < EXTENDED_HEADER)
		return "it is too large a WebP animation";
	size_t width = number_at(file.data + FLAGS_AT + 4, 3) + 1,
	       height = number_at(file.data + FLAGS_AT + 7, 3) + 1;
	frames_begin(&media->frames, (unsigned)width, (unsigned)height);
	double seconds =
	    width > PICTURE_MAX_SIDE || height > PICTURE_MAX_SIDE ? -1 : split(&file, &animation, &stills);
	if (seconds >= 0 && stills.length) {
		animation.canvas = allocate(4 * width * height);
		const char *failure = decoder_run(WORDS("-f", "webp_pipe", "-i", "-", "-autoscale", "0",
		                                        "-pix_fmt", "rgba", "-f", "rawvideo", "-"),
		                                  &stills, take_patches, &animation);
		if (failure || media->frames.count == animation.patches.length / sizeof(struct patch))
			error = failure;
	}
	media->frames.rate =
	    seconds > 0 && media->frames.count > 1 ? (double)media->frames.count / seconds : 0;
	media->pixel_format = file.data[FLAGS_AT] & HAS_ALPHA ? "rgba" : "rgb24";
	free(animation.canvas);
	buf_free(&animation.patches);
	buf_free(&stills);
	buf_free(&file);
	return error;
}
