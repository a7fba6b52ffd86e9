#include "lint/requirements.h"

#include <ctype.h>
#include <string.h>

#include "base/file.h"
#include "lint/lint.h"
#include "lint/scan.h"

char *
requirement_name(const char *text)
{
	char *name = copy_string(text + strspn(text, " \t")), *at = name;

	for (; isalnum((unsigned char)*at) || (*at && strchr("-_.", *at)); at++)
		*at = (char)(isalnum((unsigned char)*at) ? tolower((unsigned char)*at) : '-');
	*at = '\0';
	return name;
}

struct requirement *
requirements_read(void)
{
	const char *text = file_exists(lint_path("requirements.txt")) ? scan_text("requirements.txt") : "";
	struct buf entries = {0};

	for (long line = 1; *text; line++) {
		size_t length = strcspn(text, "\n");
		const char *code = copy_bytes(text, strcspn(text, "#\n"));
		struct requirement entry = {requirement_name(code), line, strchr(code, ';') != NULL};
		buf_add(&entries, &entry, sizeof entry);
		text += length + (text[length] != '\0');
	}
	buf_add(&entries, &(struct requirement){0}, sizeof(struct requirement));
	return (struct requirement *)entries.data;
}
