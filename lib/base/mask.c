#include "base/mask.h"

#include <json-c/json.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* A stream that breaks off this far into a secret has told too much of it. */
#define TELLING_BYTES 8

struct needle {
	const char *bytes;
	size_t length;
	const struct secret *secret;
};

static struct {
	struct needle *items; /* the longest first, since one may begin another */
	size_t count;
	unsigned revision;
	bool begins[UCHAR_MAX + 1][UCHAR_MAX + 1]; /* by the first two bytes */
} needles;

static void (*observe)(const struct secret *);

void
mask_observe(void (*observer)(const struct secret *))
{
	observe = observer;
}

static int
longest_first(const void *a, const void *b)
{
	size_t first = ((const struct needle *)a)->length, second = ((const struct needle *)b)->length;

	return (first < second) - (first > second);
}

static bool
have_needles(void)
{
	struct secrets secrets = secrets_known();
	struct buf all = {0};

	if (secrets.revision == needles.revision)
		return needles.count > 0;
	for (size_t i = 0; i < secrets.count; i++)
		LIST_EACH (spelling, secrets.items[i].spellings) {
			struct needle needle = {spelling, strlen(spelling), &secrets.items[i]};
			buf_add(&all, &needle, sizeof(needle));
			needles.begins[(unsigned char)spelling[0]][(unsigned char)spelling[1]] = true;
		}
	free(needles.items);
	needles.items = (struct needle *)all.data;
	needles.count = all.length / sizeof(struct needle);
	needles.revision = secrets.revision;
	if (needles.count)
		qsort(needles.items, needles.count, sizeof(struct needle), longest_first);
	return needles.count > 0;
}

/* The next secret from *at on, which moves there. If open_ended, it may run past the end. */
static const struct needle *
find(const char *bytes, size_t length, size_t *at, bool open_ended)
{
	for (size_t i = *at; i < length; i++) {
		size_t left = length - i;
		if (left > 1 && !needles.begins[(unsigned char)bytes[i]][(unsigned char)bytes[i + 1]])
			continue;
		for (size_t n = 0; n < needles.count; n++) {
			const struct needle *needle = &needles.items[n];
			bool fits = needle->length <= left;
			if ((fits || open_ended) &&
			    memcmp(bytes + i, needle->bytes, fits ? needle->length : left) == 0) {
				*at = i;
				return needle;
			}
		}
	}
	*at = length;
	return NULL;
}

bool
mask_is_needed(const char *bytes, size_t length)
{
	return have_needles() && find(bytes, length, &(size_t){0}, false);
}

/* Returns how many bytes it dealt with: all, unless open_ended. */
static size_t
copy_masked(const char *bytes, size_t length, bool open_ended, struct buf *out)
{
	for (size_t at = 0;;) {
		size_t start = at;
		const struct needle *needle = find(bytes, length, &at, open_ended);
		buf_add(out, bytes + start, at - start);
		if (!needle || at + needle->length > length)
			return at;
		buf_printf(out, "%s", needle->secret->mask);
		at += needle->length;
		if (observe)
			observe(needle->secret);
	}
}

void
mask_text(struct buf *text)
{
	struct buf masked = {0};

	if (!mask_is_needed(text->data, text->length))
		return;
	copy_masked(text->data, text->length, false, &masked);
	buf_free(text);
	*text = masked;
}

char *
mask_string(const char *string)
{
	struct buf text = {0};

	buf_add(&text, string, strlen(string));
	mask_text(&text);
	return text.data;
}

/* With its quotes; 0 when it does not end. */
static size_t
literal_length(const char *literal, size_t available)
{
	for (size_t i = 1; i < available && literal[i] != '\n'; i += literal[i] == '\\' ? 2 : 1)
		if (literal[i] == '"')
			return i + 1;
	return 0;
}

/* Decoded first, so that no escape is cut in two. */
static bool
add_masked_literal(struct buf *out, const char *literal, size_t length)
{
	struct buf text = {0};

	if (!mask_is_needed(literal + 1, length - 2)) {
		buf_add(out, literal, length);
		return true;
	}
	char *source = copy_bytes(literal, length);
	struct json_object *string = json_tokener_parse(source);
	free(source);
	if (!string)
		return false;
	buf_add(&text, json_object_get_string(string), (size_t)json_object_get_string_len(string));
	mask_text(&text);
	json_object_set_string_len(string, text.data, (int)text.length);
	buf_printf(out, "%s", json_object_to_json_string_ext(string, JSON_C_TO_STRING_NOSLASHESCAPE));
	json_object_put(string);
	buf_free(&text);
	return true;
}

/* The rest goes on unparsed, which keeps big numbers whole. False for what cannot be JSON. */
static bool
copy_masked_json(const struct buf *document, struct buf *out)
{
	static const char outside_strings[] = "{}[]:, \t\r\n+-.0123456789Ee"
	                                      "truefalsenullNaNInfinity";
	const char *at = document->data, *end = at + document->length;

	if (!strchr("{[\"", at[strspn(at, " \t\r\n")]))
		return false;
	while (at < end) {
		size_t length =
		    *at == '"' ? literal_length(at, (size_t)(end - at)) : strspn(at, outside_strings);
		if (!length || (*at == '"' && !add_masked_literal(out, at, length)))
			return false;
		if (*at != '"')
			buf_add(out, at, length);
		at += length;
	}
	return true;
}

/* A secret that is a number, or is itself JSON, lies outside the strings. */
static void
hide_leftovers(struct buf *document)
{
	size_t at = 0;

	for (const struct needle *needle; (needle = find(document->data, document->length, &at, false));) {
		char *start = document->data + at;
		if (strspn(start, "0123456789") >= needle->length) {
			memset(start, '1', needle->length);
		} else if (*start == '{' && start[needle->length - 1] == '}') {
			memset(start + 1, ' ', needle->length - 2);
		}
		at += needle->length;
	}
}

void
mask_document(struct buf *document)
{
	struct buf masked = {0};

	if (!mask_is_needed(document->data, document->length))
		return;
	if (copy_masked_json(document, &masked)) {
		buf_free(document);
		*document = masked;
		hide_leftovers(document);
	} else {
		buf_free(&masked);
		mask_text(document);
	}
}

void
mask_overwrite(char *bytes, size_t length)
{
	size_t at = 0;

	if (!have_needles())
		return;
	for (const struct needle *needle; (needle = find(bytes, length, &at, false)); at += needle->length)
		memset(bytes + at, 'x', needle->length);
}

void
mask_stream(struct buf *held, const char *bytes, size_t length, struct buf *out)
{
	if (!have_needles()) {
		buf_add(out, bytes, length);
		return;
	}
	buf_add(held, bytes, length);
	buf_consume(held, copy_masked(held->data, held->length, true, out));
}

void
mask_stream_end(struct buf *held, struct buf *out)
{
	const struct needle *begun = held->length >= TELLING_BYTES && have_needles()
	                                 ? find(held->data, held->length, &(size_t){0}, true)
	                                 : NULL;

	if (begun)
		buf_printf(out, "%s", begun->secret->mask);
	else if (held->length)
		buf_add(out, held->data, held->length);
	buf_free(held);
}
