/* Workflow files as people save them. */
#include <png.h>

#include "base/text.h"
#include "graph/workflow_file.h"
#include "tap.h"

#define API "{\"1\": {\"class_type\": \"A\", \"inputs\": {\"seed\": 18446744073709552000, \"x\": NaN}}}"
#define EDITOR "{\"nodes\": [{\"id\": 1, \"type\": \"é\"}], \"links\": []}"
#define FIRST_CHUNK_AFTER_HEADER 33

/* The format, and then the text or the error. */
static const char *
outcome(const char *bytes, size_t length)
{
	struct workflow_file file = workflow_parse(bytes, length);

	return strf("%s %s", file.past_limit ? "limit" : workflow_format_name(file.format),
	            file.error ? file.error : buf_text(&file.text));
}

static void
begins(const char *got, const char *expected, const char *claim)
{
	is(starts_with(got, expected) ? expected : got, expected, claim);
}

static void
test_json(void)
{
	static const char *const cases[][3] = {
	    {"numbers are untouched", API, "api " API},
	    {"a BOM is dropped", "\xEF\xBB\xBF" EDITOR "\r\n", "editor " EDITOR "\r\n"},
	    {"a wrapper is dropped",
	     " {\"n\": 1, \"s\": \"\\\"prompt\\\":}\", \"t\":true ,\"prompt\" :\n" API ", \"z\": 2}",
	     "api " API},
	    {"of two prompts the last counts", "{\"prompt\":7,\"pr\\u006fmpt\":" API "}", "api " API},
	    {"a node may be called prompt", "{\"prompt\": {\"class_type\": \"A\"}}",
	     "api {\"prompt\": {\"class_type\": \"A\"}}"},
	    {"a node without its type is still a workflow", "{\"1\": {\"inputs\": {}, \"_meta\": {}}}",
	     "api {\"1\": {\"inputs\": {}, \"_meta\": {}}}"},
	    {"an empty object is none", "{}", "other "},
	    {"nor is null", "null", "other "},
	    {"nor a list of node names", "{\"version\": 1, \"nodes\": [\"A\"]}", "other "},
	    {"nor a text prompt", "{\"prompt\": \"a cat\"}", "other "},
	    {"another encoding is named", "{\n\"caf\xE9\": 1}",
	     "unreadable line 2, column 5: the text is not UTF-8; save it as UTF-8"},
	};

	for (size_t i = 0; i < COUNT(cases); i++)
		is(outcome(cases[i][1], strlen(cases[i][1])), cases[i][2], cases[i][0]);
	begins(outcome("", 0), "unreadable line 1, column 1", "an empty file is broken");
	begins(outcome("{\0}\0", 4), "unreadable line 1, column 2: the text is not UTF-8", "so is UTF-16");
}

static const char *
nested(size_t depth)
{
	char *text = allocate(2 * depth);

	memset(text, '[', depth);
	memset(text + depth, ']', depth);
	return outcome(text, 2 * depth);
}

static void
collect(png_structp png, png_bytep bytes, size_t length)
{
	buf_add(png_get_io_ptr(png), bytes, length);
}

static void
flush(png_structp png)
{
	(void)png;
}

/* One pixel, with a text chunk before it and another after. */
static struct buf
picture(int compression, char *first_key, char *first, char *last_key, char *last)
{
	struct buf bytes = {0};
	png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
	png_infop info = png_create_info_struct(png), end = png_create_info_struct(png);

	png_set_write_fn(png, &bytes, collect, flush);
	png_set_IHDR(png, info, 1, 1, 8, PNG_COLOR_TYPE_GRAY, PNG_INTERLACE_NONE, 0, 0);
	png_set_text(png, info, &(png_text){.compression = compression, .key = first_key, .text = first}, 1);
	png_set_text(png, end, &(png_text){.compression = compression, .key = last_key, .text = last}, 1);
	png_write_info(png, info);
	png_write_row(png, (png_byte[]){0});
	png_write_end(png, end);
	png_destroy_info_struct(png, &end);
	png_destroy_write_struct(&png, &info);
	return bytes;
}

static void
test_pictures(void)
{
	static const int kinds[] = {PNG_TEXT_COMPRESSION_NONE, PNG_TEXT_COMPRESSION_zTXt,
	                            PNG_ITXT_COMPRESSION_NONE, PNG_ITXT_COMPRESSION_zTXt};
	struct buf png;

	for (size_t i = 0; i < COUNT(kinds); i++) {
		png = picture(kinds[i], "prompt", API, "workflow", EDITOR);
		is(outcome(png.data, png.length), "editor " EDITOR,
		   strf("a picture's workflow, in chunks of kind %zu", i));
	}
	size_t readable = 0;
	for (size_t length = 0; length < png.length - 16; length++)
		readable += !starts_with(outcome(png.data, length), "unreadable");
	ok(readable == 0, "a picture cut before the end of its workflow is unreadable");
	png = picture(kinds[0], "prompt", API, "Title", "x");
	is(outcome(png.data, png.length), "api " API, "a picture with only a prompt");
	png = picture(kinds[0], "Author", "x", "Title", "x");
	begins(outcome(png.data, png.length), "unreadable the picture has no embedded", "a plain picture");
	png.data[FIRST_CHUNK_AFTER_HEADER] = 0x7F;
	ok(!workflow_parse(png.data, png.length).past_limit &&
	       contains(outcome(png.data, png.length), "cut short"),
	   "a chunk that claims 2 GB is damage");
	char *huge = allocate(WORKFLOW_MAX_BYTES + 2);
	memset(huge, ' ', WORKFLOW_MAX_BYTES + 1);
	png = picture(kinds[1], "workflow", huge, "Title", "x");
	begins(outcome(png.data, png.length), "limit larger than",
	       "a small picture that inflates past the limit");
}

int
main(void)
{
	test_json();
	is(nested(256), "other ", "256 levels of nesting are read");
	begins(nested(300), "limit line 1", "more are refused");
	test_pictures();
	return tap_done();
}
