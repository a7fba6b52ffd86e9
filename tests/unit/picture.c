/* Reading, judging and annotating PNG pictures. */
#include <png.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "picture/picture.h"
#include "tap.h"

/* A grey picture whose first pixels are white. */
static struct buf
make_png(unsigned width, unsigned height, size_t white)
{
	png_image image = {.version = PNG_IMAGE_VERSION, .width = width, .height = height};
	struct buf png = {allocate(MIB), MIB, MIB};
	char *pixels = allocate((size_t)width * height);

	memset(pixels, 0x20, (size_t)width * height);
	memset(pixels, 0xff, white);
	png_image_write_to_memory(&image, png.data, &png.length, 0, pixels, 0, NULL);
	free(pixels);
	return png;
}

static bool
is_blank(size_t white)
{
	struct buf png = make_png(200, 100, white);
	struct picture picture;

	return !picture_decode(&png, &picture) && picture_is_blank(&picture);
}

static const char *
flaw_of(struct buf png)
{
	struct picture picture;

	return picture_decode(&png, &picture);
}

/* As libpng reads it back, with its checksum verified. */
static png_text
embedded_text(const char *path)
{
	png_structp reader = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
	png_infop info = png_create_info_struct(reader);
	png_textp texts;

	png_init_io(reader, fopen(path, "rb"));
	png_read_info(reader, info);
	return png_get_text(reader, info, &texts, NULL) == 1 ? texts[0] : (png_text){0};
}

static void
test_embedding(void)
{
	struct buf png = make_png(200, 100, 500), saved = {0};
	char path[] = "/tmp/ct-picture.XXXXXX";
	struct picture before, after;

	close(mkstemp(path));
	picture_save_with_json(path, &png, "workflow", "[\"é猫😀\", 18446744073709551615]");
	png_text text = embedded_text(path);
	is(text.key, "workflow", "the text is under its keyword");
	is(text.text, "[\"\\u00e9\\u732b\\ud83d\\ude00\", 18446744073709551615]",
	   "it is the same JSON, in ASCII");
	file_read(path, MIB, &saved);
	ok(!picture_decode(&png, &before) && !picture_decode(&saved, &after) &&
	       memcmp(before.pixels, after.pixels, sizeof(uint32_t) * 200 * 100) == 0,
	   "the pixels are unchanged");
	unlink(path);
}

int
main(void)
{
	struct buf cut = make_png(200, 100, 500);

	ok(is_blank(0), "one colour is blank");
	ok(is_blank(2), "so is one colour with a speck in the corner");
	ok(!is_blank(50), "a short line is a picture");
	is(flaw_of(make_png(PICTURE_MAX_SIDE, 1, 0)), NULL, "a side at the limit is taken");
	ok(contains(flaw_of(make_png(PICTURE_MAX_SIDE + 1, 1, 0)), "limit is 16384"),
	   "a wider one is refused");
	ok(contains(flaw_of(make_png(1, PICTURE_MAX_SIDE + 1, 0)), "limit is 16384"), "and a higher one");
	ok(contains(flaw_of((struct buf){0}), "not a PNG"), "no bytes are no picture");
	cut.length -= 30;
	ok(contains(flaw_of(cut), "damaged"), "a file that is cut short is refused");
	test_embedding();
	return tap_done();
}
