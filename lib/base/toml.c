#include "base/toml.h"

#include <errno.h>
#include <string.h>

#include "base/file.h"
#include "base/script.h"

static json *
convert(const struct buf *text, char **error)
{
	struct capture capture = {.input = text->data, .input_length = text->length};

	if (!script_run((struct script){.name = "tools/toml_json.py", .purpose = "reading TOML"}, &capture)) {
		*error = capture.out.data;
		return NULL;
	}
	json *document = json_parse(capture.out.data, capture.out.length, NULL);
	if (!document)
		*error = strf("values are nested deeper than %d levels", JSON_MAX_DEPTH);
	return document;
}

json *
toml_load(const char *path, char **error)
{
	struct buf text = {0};
	json *document = NULL;

	*error = NULL;
	if (file_read(path, TOML_MAX_MIB * MIB, &text))
		document = convert(&text, error);
	else if (errno == EFBIG)
		*error = strf("larger than the limit of %d MiB", TOML_MAX_MIB);
	else
		*error = copy_string(errno == EINVAL ? "not a regular file" : strerror(errno));
	buf_free(&text);
	return document;
}
