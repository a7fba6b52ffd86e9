#include "lint/encoding.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "lint/scan.h"

static bool
needs_utf8(const char *file)
{
	struct buf text = {0};
	bool is_ascii = true;

	file_read(lint_path(file), SOURCE_MAX_BYTES, &text);
	for (size_t i = 0; i < text.length; i++)
		is_ascii &= (unsigned char)text.data[i] < 0x80;
	char *valid = text_valid_utf8(buf_text(&text), text.length);
	bool needs = !is_ascii && strlen(valid) == text.length && same(valid, buf_text(&text));
	free(valid);
	buf_free(&text);
	return needs;
}

/* Where even the ending is unknown, the code must mention the file's, as a filter of a folder's names does.
 */
static bool
may_read(const struct source *source, const json *read, const char *file)
{
	const char *pattern = json_string(read, "pattern"), *ending = strrchr(path_base(file), '.');

	if (fnmatch(pattern, file, FNM_PATHNAME | FNM_PERIOD) != 0)
		return false;
	if (!ends_with(pattern, "*"))
		return true;
	const char *code = source_text(source, json_string(read, "file"));
	return ending && strchr(pattern, '/') &&
	       (contains(code, strf("%s\"", ending)) || contains(code, strf("%s'", ending)));
}

void
encoding_check(struct lint *lint, const struct source *source, const json *reads)
{
	JSON_EACH (read, reads) {
		if (!json_has(source->imported, json_string(read, "file")))
			continue;
		LIST_EACH (file, lint->files) {
			if (!may_read(source, read, file) || !needs_utf8(file))
				continue;
			json_set_string(read, "rule", "default-encoding");
			json_set_string(
			    read, "message",
			    strf("%s is UTF-8, which Windows garbles or refuses when it is read with no "
			         "encoding; add encoding=\"utf-8\"",
			         file));
			lint_report_match(lint, read);
			break;
		}
	}
}
