#include "base/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

bool
same(const char *a, const char *b)
{
	return a && b && strcmp(a, b) == 0;
}

bool
any_word(bool (*holds)(const char *, const char *), const char *string, const char *const *words)
{
	while (*words && !holds(string, *words))
		words++;
	return *words != NULL;
}

const char *
text_or(const char *string, const char *fallback)
{
	return string ? string : fallback;
}

unsigned
text_index(const char *word, const char *const *words, size_t count)
{
	for (unsigned i = 0; i < count; i++)
		if (same(word, words[i]))
			return i;
	return 0;
}

bool
starts_with(const char *string, const char *prefix)
{
	return string && prefix && strncmp(string, prefix, strlen(prefix)) == 0;
}

bool
ends_with(const char *string, const char *suffix)
{
	if (!string || !suffix || strlen(string) < strlen(suffix))
		return false;
	return same(string + strlen(string) - strlen(suffix), suffix);
}

bool
contains(const char *string, const char *part)
{
	return string && part && strstr(string, part);
}

char *
text_lower(const char *string)
{
	char *lower = copy_string(string ? string : "");

	for (char *at = lower; *at; at++)
		*at = (char)tolower((unsigned char)*at);
	return lower;
}

char *
text_trim(const char *string)
{
	string += strspn(string, " \t\r\n");
	size_t length = strlen(string);
	while (length && isspace((unsigned char)string[length - 1]))
		length--;
	return copy_bytes(string, length);
}

char *
text_replace(char *text, const char *old, const char *new)
{
	struct buf out = {0};
	const char *at = text;

	for (const char *found; (found = strstr(at, old)); at = found + strlen(old)) {
		buf_add(&out, at, (size_t)(found - at));
		buf_add(&out, new, strlen(new));
	}
	buf_add(&out, at, strlen(at));
	free(text);
	return out.data;
}

struct list
text_split(const char *string, const char *separators)
{
	struct list pieces = {0};

	while (*(string += strspn(string, separators))) {
		size_t length = strcspn(string, separators);
		list_add(&pieces, copy_bytes(string, length));
		string += length;
	}
	return pieces;
}

size_t
text_line_count(const char *string)
{
	size_t lines = *string && !ends_with(string, "\n");

	for (const char *at = string; (at = strchr(at, '\n')); at++)
		lines++;
	return lines;
}

char *
text_last_lines(const char *string, int count)
{
	const char *end = string + strlen(string);

	while (end > string && end[-1] == '\n')
		end--;
	const char *start = end;
	while (start > string && (start[-1] != '\n' || --count > 0))
		start--;
	return copy_bytes(start, (size_t)(end - start));
}

bool
is_utf8_continuation(char byte)
{
	return ((unsigned char)byte & 0xc0) == 0x80;
}

/* The length of the character at bytes, or 0 if it is ill-formed. */
static size_t
character_length(const char *bytes, size_t available)
{
	static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
	unsigned char lead = (unsigned char)bytes[0];

	if (lead < 0x80)
		return 1;
	size_t length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
	if (lead < 0xc0 || lead > 0xf4 || length > available)
		return 0;
	uint32_t code = lead & (0xffU >> (length + 1));
	for (size_t i = 1; i < length; i++) {
		if (!is_utf8_continuation(bytes[i]))
			return 0;
		code = code << 6 | ((unsigned char)bytes[i] & 0x3f);
	}
	bool surrogate = code >= 0xd800 && code <= 0xdfff;
	return code < smallest[length] || code > 0x10ffff || surrogate ? 0 : length;
}

char *
text_valid_utf8(const char *bytes, size_t length)
{
	struct buf valid = {0};
	size_t copied = 0;

	for (size_t at = 0; at < length;) {
		size_t step = bytes[at] ? character_length(bytes + at, length - at) : 0;
		if (step) {
			at += step;
			continue;
		}
		buf_add(&valid, bytes + copied, at - copied);
		buf_printf(&valid, REPLACEMENT_CHARACTER);
		copied = ++at;
	}
	buf_add(&valid, length ? bytes + copied : "", length - copied);
	return valid.data;
}

char *
text_shell_quote(const char *word)
{
	static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:@,";
	struct buf quoted = {0};

	if (*word && !word[strspn(word, plain)])
		return copy_string(word);
	buf_printf(&quoted, "'");
	for (; *word; word++) {
		if (*word == '\'')
			buf_printf(&quoted, "'\\''");
		else
			buf_add(&quoted, word, 1);
	}
	buf_printf(&quoted, "'");
	return quoted.data;
}

static size_t
smaller(size_t a, size_t b)
{
	return a < b ? a : b;
}

static size_t
edit_distance(const char *a, const char *b)
{
	size_t width = strlen(b);
	size_t *row = allocate((width + 1) * sizeof(*row));

	for (size_t j = 0; j <= width; j++)
		row[j] = j;
	for (; *a; a++) {
		size_t diagonal = row[0]++;
		for (size_t j = 1; j <= width; j++) {
			bool differs = tolower((unsigned char)*a) != tolower((unsigned char)b[j - 1]);
			size_t best = smaller(diagonal + differs, smaller(row[j], row[j - 1]) + 1);
			diagonal = row[j];
			row[j] = best;
		}
	}
	size_t distance = row[width];
	free(row);
	return distance;
}

const char *
text_nearest(const char *word, const struct list *candidates)
{
	size_t best = strlen(word) / 3 + 2;
	const char *nearest = NULL;

	/* Longer words are no typing mistake, and would cost quadratic time. */
	if (strlen(word) > 200)
		return NULL;
	LIST_EACH (candidate, *candidates) {
		size_t distance = edit_distance(word, candidate);
		if (distance < best) {
			best = distance;
			nearest = candidate;
		}
	}
	return nearest;
}

const char *
plural(size_t count)
{
	return count == 1 ? "" : "s";
}

char *
text_digest(const void *bytes, size_t length)
{
	uint64_t fnv1a = 0xcbf29ce484222325U;

	for (size_t i = 0; i < length; i++)
		fnv1a = (fnv1a ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3U;
	return strf("%016" PRIx64, fnv1a);
}
