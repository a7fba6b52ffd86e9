#include "graph/workflow_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/json.h"
#include "base/text.h"
#include "picture/png_text.h"

#define BLANKS " \t\r\n"
#define SAVE_AGAIN "export the workflow from ComfyUI again"

static struct workflow_file
unreadable(char *error)
{
	return (struct workflow_file){.format = WORKFLOW_UNREADABLE, .error = error};
}

static struct workflow_file
past_limit(const char *cause)
{
	struct workflow_file file =
	    unreadable(strf("%s; reduce it, or exclude it under [test.workflows]", cause));

	file.past_limit = true;
	return file;
}

static struct workflow_file
too_large(void)
{
	return past_limit(strf("larger than the limit of %zu MiB", WORKFLOW_MAX_BYTES / MIB));
}

/* One node is enough, so that a damaged workflow fails and is not skipped. */
static bool
is_api(const json *document)
{
	JSON_EACH_KEY (id, node, document)
		if (json_has(node, "class_type") || (json_has(node, "inputs") && json_has(node, "_meta")))
			return true;
	return false;
}

static bool
is_editor(const json *document)
{
	JSON_EACH (node, json_get(document, "nodes"))
		if (json_has(node, "id") && json_has(node, "type"))
			return true;
	return json_has(document, "last_node_id") ||
	       (json_has(document, "nodes") && json_has(document, "links"));
}

/* Parse the value at *text, and move past it. */
static json *
take_value(const char **text, const char *end)
{
	struct json_tokener *tokener = json_tokener_new_ex(JSON_MAX_DEPTH + 1);
	json *value = json_tokener_parse_ex(tokener, *text, (int)(end - *text));

	*text += json_tokener_get_parse_end(tokener);
	json_tokener_free(tokener);
	return value;
}

/* The text of the "prompt" member of a valid object. Writing the parsed value would alter its numbers. */
static struct buf
unwrap(const struct buf *wrapper)
{
	const char *end = wrapper->data + wrapper->length;
	struct buf prompt = {0};

	for (const char *at = wrapper->data + strspn(wrapper->data, BLANKS); *at == '{' || *at == ',';) {
		at++;
		json *key = take_value(&at, end);
		at += strspn(at, BLANKS ":");
		const char *start = at;
		json_free(take_value(&at, end));
		if (same(json_as_string(key), "prompt")) {
			buf_free(&prompt);
			buf_add(&prompt, start, (size_t)(at - start));
		}
		json_free(key);
		at += strspn(at, BLANKS);
	}
	return prompt;
}

/* NULL when all of the text is UTF-8. */
static char *
encoding_error(const char *text, size_t length)
{
	char *valid = text_valid_utf8(text, length);
	size_t at = 0, line = 1, column = 1;

	for (; at < length && text[at] && text[at] == valid[at]; at++) {
		line += text[at] == '\n';
		column = text[at] == '\n' ? 1 : column + 1;
	}
	free(valid);
	if (at == length)
		return NULL;
	return strf("line %zu, column %zu: the text is not UTF-8; save it as UTF-8", line, column);
}

static struct workflow_file
classify(const json *document, const char *text, size_t length)
{
	struct workflow_file file = {.format = is_editor(document) ? WORKFLOW_EDITOR : WORKFLOW_API};
	bool bare = is_editor(document) || is_api(document);

	if (!bare && !is_api(json_get(document, "prompt")))
		return (struct workflow_file){.format = WORKFLOW_OTHER};
	buf_add(&file.text, text, length);
	if (!bare) {
		struct buf wrapper = file.text;
		file.text = unwrap(&wrapper);
		buf_free(&wrapper);
	}
	return file;
}

static struct workflow_file
parse_json(const char *text, size_t length)
{
	size_t bom =
	    length >= strlen(BYTE_ORDER_MARK) && memcmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0
	        ? strlen(BYTE_ORDER_MARK)
	        : 0;
	char *error = encoding_error(text + bom, length - bom);
	struct workflow_file file;

	if (error)
		return unreadable(error);
	json *document = json_parse(text + bom, length - bom, &error);
	if (contains(error, "nested deeper"))
		file = past_limit(error);
	else if (error)
		file = unreadable(strf("%s; correct the JSON, or " SAVE_AGAIN, error));
	else
		file = classify(document, text + bom, length - bom);
	json_free(document);
	free(error);
	return file;
}

/* Closes the stream. */
static struct workflow_file
parse_png(FILE *stream, size_t length)
{
	if (!stream)
		return unreadable(strf("%s; make it a readable file", strerror(errno)));
	struct embedded embedded = embedded_read(stream, length, WORKFLOW_MAX_BYTES);

	fclose(stream);
	if (!embedded.text && embedded.too_large)
		return too_large();
	if (!embedded.text && embedded.fault)
		return unreadable(strf("the picture is damaged (%s); " SAVE_AGAIN, embedded.fault));
	if (!embedded.text)
		return unreadable(
		    copy_string("the picture has no embedded workflow; list one that ComfyUI saved"));
	struct workflow_file file = parse_json(embedded.text, strlen(embedded.text));
	free(embedded.text);
	return file;
}

struct workflow_file
workflow_parse(const char *bytes, size_t length)
{
	if (length > WORKFLOW_MAX_BYTES)
		return too_large();
	return is_png(bytes, length) ? parse_png(fmemopen((void *)bytes, length, "r"), length)
	                             : parse_json(bytes, length);
}

static bool
starts_as_png(const char *path)
{
	char start[PNG_SIGNATURE_BYTES];
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	/* pread takes nothing from a FIFO. */
	bool found =
	    fd >= 0 && pread(fd, start, sizeof(start), 0) == sizeof(start) && is_png(start, sizeof(start));

	if (fd >= 0)
		close(fd);
	return found;
}

struct workflow_file
workflow_load(const char *path)
{
	struct buf bytes = {0};
	struct workflow_file file;

	if (starts_as_png(path))
		file = parse_png(fopen(path, "rb"), (size_t)file_size(path));
	else if (file_read(path, WORKFLOW_MAX_BYTES, &bytes))
		file = workflow_parse(bytes.data, bytes.length);
	else if (errno == EFBIG)
		file = too_large();
	else
		file = unreadable(strf("%s; make it a readable file",
		                       errno == EINVAL ? "not a regular file" : strerror(errno)));
	buf_free(&bytes);
	return file;
}
