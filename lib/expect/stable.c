#include "expect/stable.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"

#define IN_PATH "[^[:space:]\"'\\]"
#define SAFETENSORS_PREFIX 8

/* In this order. What the first group matches stays, and the rest of the match gives way. */
static const struct {
	const char *pattern, *mark;
} unstable[] = {
    {"( at )0x[0-9a-fA-F]{6,16}", "<address>"},
    /* A cache folder may have spaces in its path. */
    {"()/(" IN_PATH "+( " IN_PATH "+)?/)*runs/[0-9a-f]{16}/", "<run>/"},
    {"(_temp_)[a-z]{5}_[0-9]{5}", "<name>"},
    {"(<run>/" IN_PATH "*_)[0-9]{5}", "<count>"},
};

static char *
replace_all(const char *text, const char *pattern, const char *mark)
{
	struct buf out = {0};
	regex_t compiled;
	regmatch_t match[2];

	if (regcomp(&compiled, pattern, REG_EXTENDED) != 0)
		die(EXIT_TOOL, "cannot compile the pattern %s", pattern);
	for (; regexec(&compiled, text, COUNT(match), match, 0) == 0; text += match[0].rm_eo)
		buf_printf(&out, "%.*s%s", (int)match[1].rm_eo, text, mark);
	buf_printf(&out, "%s", text);
	regfree(&compiled);
	return out.data;
}

static char *
stable_text(const char *original)
{
	char *text = copy_string(original);

	/* A search that fails costs much on a long text. */
	if (!contains(text, " at 0x") && !contains(text, "/runs/") && !contains(text, "_temp_"))
		return text;
	for (size_t i = 0; i < COUNT(unstable); i++) {
		char *replaced = replace_all(text, unstable[i].pattern, unstable[i].mark);
		free(text);
		text = replaced;
	}
	return text;
}

json *
stable_values(json *values)
{
	const char *text = stable_text(json_text(values));

	return json_parse(text, strlen(text), NULL);
}

/* The metadata holds the workflow as this frontend saves it. */
static void
drop_metadata(struct buf *file)
{
	size_t length = 0;

	for (size_t i = SAFETENSORS_PREFIX; file->length > SAFETENSORS_PREFIX && i--;)
		length = length << 8 | (unsigned char)file->data[i];
	if (!length || length > file->length - SAFETENSORS_PREFIX)
		return;
	json *header = json_parse(file->data + SAFETENSORS_PREFIX, length, NULL);
	if (!json_is_object(header))
		return;
	json_object_object_del(header, "__metadata__");
	buf_consume(file, SAFETENSORS_PREFIX + length);
	buf_printf(file, "%s", json_text(header));
}

bool
stable_contents(const char *path, struct buf *into)
{
	if (!file_read(path, JSON_MAX_BYTES, into))
		return false;
	if (strlen(buf_text(into)) != into->length) {
		drop_metadata(into);
		return true;
	}
	char *text = stable_text(buf_text(into));
	buf_free(into);
	/* git may change the line ends of a reference. */
	for (const char *at = text; *at; at++)
		if (!starts_with(at, "\r\n"))
			buf_add(into, at, 1);
	free(text);
	return true;
}
