#include "base/spelling.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum beyond_ascii {
	AS_IT_IS,
	AS_UTF16, /* json.dumps */
	AS_BYTES, /* the repr of bytes */
};

const char *
spelling_add_utf16(struct buf *out, const char *at)
{
	unsigned lead = (unsigned char)*at, code = lead & (lead >= 0xf0 ? 0x07 : lead >= 0xe0 ? 0x0f : 0x1f);

	while (((unsigned char)at[1] & 0xc0) == 0x80)
		code = code << 6 | ((unsigned char)*++at & 0x3f);
	if (code > 0xffff)
		buf_printf(out, "\\u%04x\\u%04x", 0xd7c0 + (code >> 10), 0xdc00 + (code & 0x3ff));
	else
		buf_printf(out, "\\u%04x", code);
	return at;
}

static char *
escaped(const char *string, const char *marked, enum beyond_ascii beyond)
{
	static const char controls[] = "\n\r\t", letters[] = "nrt";
	struct buf out = {0};

	buf_add(&out, "", 0);
	for (const char *at = string; *at; at++) {
		unsigned char byte = (unsigned char)*at;
		if (strchr(controls, *at))
			buf_printf(&out, "\\%c", letters[strchr(controls, *at) - controls]);
		else if (*at == '\\' || strchr(marked, *at))
			buf_printf(&out, "\\%c", *at);
		else if (byte < ' ')
			buf_printf(&out, "\\u%04x", byte);
		else if (byte >= 0x80 && beyond == AS_UTF16)
			at = spelling_add_utf16(&out, at);
		else if (byte >= 0x80 && beyond == AS_BYTES)
			buf_printf(&out, "\\x%02x", byte);
		else
			buf_add(&out, at, 1);
	}
	return out.data;
}

static char *
url_encoded(const char *string, const char *spared, const char *space)
{
	struct buf out = {0};

	buf_add(&out, "", 0);
	for (const char *at = string; *at; at++) {
		if (isalnum((unsigned char)*at) || strchr("-._~", *at) || strchr(spared, *at))
			buf_add(&out, at, 1);
		else if (*at == ' ')
			buf_printf(&out, "%s", space);
		else
			buf_printf(&out, "%%%02X", (unsigned char)*at);
	}
	return out.data;
}

static void
add_new(struct list *spellings, char *spelling)
{
	if (list_has(spellings, spelling))
		free(spelling);
	else
		list_add(spellings, spelling);
}

static void
add_escapes(struct list *spellings)
{
	for (size_t i = 0, count = spellings->count; i < count; i++) {
		const char *string = spellings->items[i];
		add_new(spellings, escaped(string, "\"", AS_IT_IS));
		add_new(spellings, escaped(string, "\"", AS_UTF16));
		add_new(spellings, escaped(string, "\"/", AS_IT_IS));
		for (const char *const *quote = WORDS("", "'"); *quote; quote++) {
			add_new(spellings, escaped(string, *quote, AS_IT_IS));
			add_new(spellings, escaped(string, *quote, AS_BYTES));
		}
	}
}

struct list
spellings_of(const char *string)
{
	struct list spellings = {0};

	list_add(&spellings, copy_string(string));
	add_escapes(&spellings);
	add_escapes(&spellings);
	/* Python's quote, with and without its default, and quote_plus; encodeURIComponent; a whole URL. */
	for (const char *const *spared = WORDS("", "/", "!*'()", "!*'()#$&+,/:;=?@"); *spared; spared++)
		add_new(&spellings, url_encoded(string, *spared, "%20"));
	add_new(&spellings, url_encoded(string, "", "+"));
	return spellings;
}

char *
spelling_json(const char *string)
{
	return escaped(string, "\"", AS_IT_IS);
}

char *
spelling_url(const char *string)
{
	return url_encoded(string, "", "%20");
}

char *
spelling_url_decoded(const char *string)
{
	struct buf out = {0};

	buf_add(&out, "", 0);
	for (const char *at = string; *at; at++) {
		char byte = *at;
		if (byte == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
			byte = (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
			at += 2;
		}
		buf_add(&out, &byte, 1);
	}
	return out.data;
}
