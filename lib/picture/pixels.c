#include "picture/pixels.h"

#include <ctype.h>
#include <errno.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"

#define MAX_FILE_BYTES (1024 * MIB)
#define SIGNATURE_BYTES 8
/* Its length, type and checksum. */
#define CHUNK_FRAME_BYTES 12
#define CHANNELS 4
#define ALPHA 3

static void
add_pixel_chunks(const struct buf *file, struct buf *png)
{
	buf_add(png, file->data, SIGNATURE_BYTES);
	for (size_t at = SIGNATURE_BYTES; file->length - at >= CHUNK_FRAME_BYTES;) {
		const unsigned char *chunk = (const unsigned char *)file->data + at, *type = chunk + 4;
		size_t length = CHUNK_FRAME_BYTES + (size_t)png_get_uint_32(chunk);
		if (length > file->length - at)
			return;
		if (isupper(*type) || !memcmp(type, "tRNS", 4))
			buf_add(png, chunk, length);
		at += length;
	}
}

const char *
pixels_read_bare(const char *path, struct buf *png)
{
	struct buf file = {0};
	const char *flaw = NULL;

	if (!file_read(path, MAX_FILE_BYTES, &file))
		flaw = copy_string(strerror(errno));
	else if (file.length < SIGNATURE_BYTES || png_sig_cmp((png_const_bytep)file.data, 0, SIGNATURE_BYTES))
		flaw = "it is not a PNG";
	else
		add_pixel_chunks(&file, png);
	buf_free(&file);
	return flaw;
}

const char *
pixels_load(const char *path, struct picture *picture)
{
	struct buf png = {0};
	const char *flaw = pixels_read_bare(path, &png);

	*picture = (struct picture){0};
	if (!flaw)
		flaw = picture_decode(&png, picture);
	buf_free(&png);
	return flaw;
}

static size_t
area(const struct picture *picture)
{
	return (size_t)picture->width * picture->height;
}

bool
pixels_are_black(const struct picture *picture)
{
	const unsigned char *first = (const unsigned char *)picture->pixels;

	for (size_t i = 1; i < area(picture); i++)
		if (picture->pixels[i] != picture->pixels[0])
			return false;
	return !first[0] && !first[1] && !first[2];
}

unsigned
pixel_distance(const unsigned char *a, const unsigned char *b)
{
	int largest = 0;

	for (int channel = 0; channel < CHANNELS; channel++)
		if (abs(a[channel] - b[channel]) > largest)
			largest = abs(a[channel] - b[channel]);
	return (unsigned)largest;
}

struct pixel_difference
pixels_subtract(struct picture *from, const struct picture *other, unsigned tolerance)
{
	static const unsigned char red[CHANNELS] = {255, 0, 0, 255};
	struct pixel_difference difference = {0};

	for (size_t i = 0; i < area(from); i++) {
		unsigned char *pixel = (unsigned char *)&from->pixels[i];
		unsigned apart = pixel_distance(pixel, (const unsigned char *)&other->pixels[i]);
		if (apart > difference.largest)
			difference.largest = apart;
		if (apart > tolerance) {
			difference.count++;
			memcpy(pixel, red, CHANNELS);
		} else {
			memset(pixel, 192 + (pixel[0] + pixel[1] + pixel[2]) / 12, ALPHA);
			pixel[ALPHA] = 255;
		}
	}
	return difference;
}

void
pixels_save(const char *path, const struct picture *picture)
{
	png_image image = {.version = PNG_IMAGE_VERSION,
	                   .width = picture->width,
	                   .height = picture->height,
	                   .format = PNG_FORMAT_RGBA,
	                   .flags = PNG_IMAGE_FLAG_FAST};
	struct draft draft = draft_open(path);

	if (!png_image_write_to_stdio(&image, draft.stream, 0, picture->pixels, 0, NULL)) {
		draft_discard(&draft);
		die(EXIT_TOOL, "cannot write %s: %s", path, image.message);
	}
	draft_publish(&draft);
}
