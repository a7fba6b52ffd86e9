#include "picture/png_text.h"

#include <png.h>

#include "base/msg.h"
#include "base/text.h"

#define PIXEL_CHUNK 0x49444154U /* "IDAT" */
/* Bounds what a picture full of compressed text can make us allocate. */
#define MAX_TEXT_CHUNKS 40

struct reading {
	FILE *stream;
	size_t left;
	struct embedded found;
};

bool
is_png(const char *bytes, size_t length)
{
	return length >= PNG_SIGNATURE_BYTES &&
	       png_sig_cmp((png_const_bytep)bytes, 0, PNG_SIGNATURE_BYTES) == 0;
}

static void
supply(png_structp png, png_bytep into, size_t length)
{
	struct reading *reading = png_get_io_ptr(png);
	bool is_pixels =
	    (png_get_io_state(png) & PNG_IO_CHUNK_DATA) && png_get_io_chunk_type(png) == PIXEL_CHUNK;

	if (length > reading->left || (is_pixels ? fseeko(reading->stream, (off_t)length, SEEK_CUR) != 0
	                                         : fread(into, 1, length, reading->stream) != length))
		png_error(png, "the file is cut short");
	reading->left -= length;
	/* libpng would allocate whatever length a text chunk claims. */
	if ((png_get_io_state(png) & PNG_IO_CHUNK_HDR) && png_get_uint_32(into) > reading->left)
		png_error(png, "the file is cut short");
}

static void
note_fault(png_structp png, png_const_charp message)
{
	struct reading *reading = png_get_error_ptr(png);

	if (!reading->found.fault)
		reading->found.fault = copy_string(message);
	/* libpng stops inflating at the limit, and then calls the stream truncated. */
	reading->found.too_large |=
	    contains(message, "insufficient memory") || contains(message, "truncated");
}

static void
give_up(png_structp png, png_const_charp message)
{
	note_fault(png, message);
	png_longjmp(png, 1);
}

static int
discard(png_structp png, png_unknown_chunkp chunk)
{
	(void)png, (void)chunk;
	return 1;
}

/* What was read before an error stays in info. */
static void
read_chunks(png_structp png, png_infop info)
{
	static const png_byte text_chunks[] = "tEXt\0zTXt\0iTXt", pixels[] = "IDAT";

	if (setjmp(png_jmpbuf(png)))
		return;
	png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
	png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_AS_DEFAULT, text_chunks, 3);
	png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, pixels, 1);
	/* The pixels are not read, so their sums cannot be checked. */
	png_set_crc_action(png, PNG_CRC_QUIET_USE, PNG_CRC_DEFAULT);
	png_set_read_user_chunk_fn(png, NULL, discard);
	png_read_info(png, info);
	png_read_end(png, info);
}

static char *
text_named(png_structp png, png_infop info, const char *keyword)
{
	png_textp chunks;
	int count = png_get_text(png, info, &chunks, NULL);

	for (int i = 0; i < count; i++)
		if (same(chunks[i].key, keyword))
			return copy_string(chunks[i].text);
	return NULL;
}

struct embedded
embedded_read(FILE *stream, size_t length, size_t limit)
{
	struct reading reading = {.stream = stream, .left = length};
	png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &reading, give_up, note_fault);
	png_infop info = png_create_info_struct(png);

	if (!info)
		die(EXIT_TOOL, "libpng cannot start");
	png_set_read_fn(png, &reading, supply);
	png_set_chunk_malloc_max(png, limit);
	png_set_chunk_cache_max(png, MAX_TEXT_CHUNKS);
	read_chunks(png, info);
	reading.found.text = text_named(png, info, "workflow");
	/* The damage may be what hides the editor's version. */
	if (!reading.found.text && !reading.found.fault)
		reading.found.text = text_named(png, info, "prompt");
	png_destroy_read_struct(&png, &info, NULL);
	return reading.found;
}
