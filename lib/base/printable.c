#include "base/printable.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/mask.h"

char *
text_shorten(const char *string, size_t limit)
{
	if (strnlen(string, limit + 1) <= limit)
		return copy_string(string);
	/* Half a secret would no longer be recognised. */
	char *masked = mask_string(string);
	if (strlen(masked) <= limit)
		return masked;
	while (limit && is_utf8_continuation(masked[limit]))
		limit--;
	char *shortened = strf("%.*s [...]", (int)limit, masked);
	free(masked);
	return shortened;
}

char *
text_printable(const char *bytes, size_t length)
{
	char *valid = text_valid_utf8(bytes, length);
	struct buf clean = {0};

	buf_add(&clean, "", 0);
	for (const char *at = valid; *at; at++) {
		unsigned char byte = (unsigned char)*at;
		if (byte == 0x1b && at[1] == '[') {
			at += 1 + strspn(at + 2, "0123456789;?");
			at += isalpha((unsigned char)at[1]) != 0;
		} else if (byte == '\r') {
			buf_add(&clean, "\n", at[1] != '\n');
		} else if (byte == 0xc2 && (unsigned char)at[1] < 0xa0) {
			buf_printf(&clean, REPLACEMENT_CHARACTER);
			at++;
		} else if ((byte < ' ' && byte != '\n' && byte != '\t') || byte == 0x7f) {
			buf_printf(&clean, REPLACEMENT_CHARACTER);
		} else {
			buf_add(&clean, at, 1);
		}
	}
	free(valid);
	mask_text(&clean);
	return clean.data;
}

char *
text_without_ci_commands(const char *string)
{
	struct buf inert = {0};
	bool line_is_blank = true;

	buf_add(&inert, "", 0);
	for (const char *at = string; *at; at++) {
		buf_add(&inert, at, 1);
		if ((line_is_blank && starts_with(at, "::")) || starts_with(at, "##[") ||
		    starts_with(at, "##vso["))
			buf_add(&inert, " ", 1);
		/* Runners skip white space, of which Unicode has many kinds. */
		line_is_blank = *at == '\n' || (line_is_blank && (*at <= ' ' || (*at & 0x80)));
	}
	return inert.data;
}
