#include "picture/picture.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/spelling.h"
#include "base/text.h"

/* The signature and the IHDR chunk. */
#define HEADER_BYTES 33
#define PIXELS_PER_SPECK 5000

const char *
picture_decode(const struct buf *png, struct picture *picture)
{
	png_image image = {.version = PNG_IMAGE_VERSION};

	*picture = (struct picture){0};
	if (!png_image_begin_read_from_memory(&image, buf_text(png), png->length))
		return strf("it is not a PNG (%s)", image.message);
	if (image.width > PICTURE_MAX_SIDE || image.height > PICTURE_MAX_SIDE) {
		png_image_free(&image);
		return strf("it is %u by %u pixels, and the limit is %d a side", image.width, image.height,
		            PICTURE_MAX_SIDE);
	}
	image.format = PNG_FORMAT_RGBA;
	uint32_t *pixels = allocate((size_t)image.width * image.height * sizeof(*pixels));
	if (!png_image_finish_read(&image, NULL, pixels, 0, NULL)) {
		free(pixels);
		return strf("it is damaged (%s)", image.message);
	}
	*picture = (struct picture){image.width, image.height, pixels};
	return NULL;
}

/* The colour of more than half of the pixels, if there is one: Boyer and Moore's vote. */
static uint32_t
majority_colour(const uint32_t *pixels, size_t count)
{
	uint32_t leader = 0;
	size_t lead = 0;

	for (size_t i = 0; i < count; i++) {
		if (!lead)
			leader = pixels[i];
		lead = pixels[i] == leader ? lead + 1 : lead - 1;
	}
	return leader;
}

bool
picture_is_blank(const struct picture *picture)
{
	size_t count = (size_t)picture->width * picture->height, others = 0;
	uint32_t background = majority_colour(picture->pixels, count);

	for (size_t i = 0; i < count; i++)
		others += picture->pixels[i] != background;
	return others <= count / PIXELS_PER_SPECK;
}

/* A tEXt chunk is Latin-1 to some readers and UTF-8 to others. With \u escapes, JSON is the same to both. */
static void
add_as_ascii(struct buf *out, const char *text)
{
	char *valid = text_valid_utf8(text, strlen(text));

	for (const char *at = valid; *at; at++)
		if (*at & 0x80)
			at = spelling_add_utf16(out, at);
		else
			buf_add(out, at, 1);
	free(valid);
}

/* draft_publish notices a failed write. */
static void
write_to_stream(png_structp writer, png_bytep bytes, size_t length)
{
	fwrite(bytes, 1, length, png_get_io_ptr(writer));
}

void
picture_save_with_json(const char *path, const struct buf *png, const char *keyword, const char *text)
{
	png_structp writer = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
	struct buf chunk = {0};

	if (!writer)
		die(EXIT_TOOL, "libpng cannot write %s", path);
	buf_add(&chunk, keyword, strlen(keyword) + 1);
	add_as_ascii(&chunk, text);
	/* The pixels are passed on as they are: compressing them again takes longer than the screenshot. */
	struct draft draft = draft_open(path);
	png_set_write_fn(writer, draft.stream, write_to_stream, NULL);
	fwrite(png->data, 1, HEADER_BYTES, draft.stream);
	png_write_chunk(writer, (png_const_bytep) "tEXt", (png_const_bytep)chunk.data, chunk.length);
	fwrite(png->data + HEADER_BYTES, 1, png->length - HEADER_BYTES, draft.stream);
	draft_publish(&draft);
	png_destroy_write_struct(&writer, NULL);
	buf_free(&chunk);
}
