#include "verdict/traceback.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "comfy/witness.h"

#define MESSAGE_LIMIT (4 * KIB)
#define TRACEBACK_LIMIT (64 * KIB)
#define DEATH_LINES 25
#define LINE_LIMIT 400
#define WITNESS_FRAME "/" WITNESS_PACK "/"

char *
traceback_headline(const json *failure)
{
	const char *type = json_string(failure, "exception_type");
	char *message =
	    text_trim(text_shorten(json_string_or(failure, "exception_message", ""), MESSAGE_LIMIT));

	if (!type)
		return message;
	return strf("%s%s%s", type, *message ? ": " : "", message);
}

char *
traceback_text(const json *failure)
{
	struct buf text = {0};

	if (json_string(failure, "traceback"))
		return text_shorten(json_string(failure, "traceback"), TRACEBACK_LIMIT);
	JSON_EACH (frame, json_get(failure, "traceback"))
		if (json_as_string(frame) && !contains(json_as_string(frame), WITNESS_FRAME))
			buf_printf(&text, "%s", json_as_string(frame));
	if (!text.length)
		return NULL;
	return strf("Traceback (most recent call last):\n%s%s\n", text_shorten(text.data, TRACEBACK_LIMIT),
	            traceback_headline(failure));
}

static char *
tidy_lines(const char *text)
{
	struct list lines = text_split(text, "\n"), kept = {0};

	LIST_EACH (line, lines)
		if (!contains(line, WITNESS_FRAME))
			list_add(&kept, text_shorten(line, LINE_LIMIT));
	return list_join(&kept, "\n");
}

char *
traceback_of_death(const char *log)
{
	const char *fatal = strstr(log, "Fatal Python error");
	const char *stack = fatal ? strstr(fatal, "\nStack (") : NULL;

	/* That is how faulthandler heads a lone thread's stack. Among several, it marks the guilty one. */
	if (fatal && !stack)
		stack = strstr(fatal, "\nCurrent thread");
	if (!stack)
		return tidy_lines(text_last_lines(log, DEATH_LINES));
	const char *end = strstr(stack, "\n\n");
	return tidy_lines(text_shorten(strf("%.*s%.*s", (int)strcspn(fatal, "\n"), fatal,
	                                    (int)(end ? (size_t)(end - stack) : strlen(stack)), stack),
	                               TRACEBACK_LIMIT));
}

const char *
traceback_last_exception(const char *log)
{
	struct list lines = text_split(log, "\n");
	const char *last = NULL;

	LIST_EACH (line, lines)
		if (ends_with(copy_bytes(line, strcspn(line, " ")), "Error:"))
			last = line;
	return last;
}

struct place
traceback_blame(const char *traceback, const char *pack)
{
	static const char line_mark[] = "\", line ";
	char *folder = strf("custom_nodes/%s/", pack);
	bool innermost_first = contains(traceback, "(most recent call first)");
	struct place place = {0};

	for (const char *at = traceback; at && (at = strstr(at, folder));) {
		at += strlen(folder);
		size_t length = strcspn(at, "\"\n");
		if (!starts_with(at + length, line_mark))
			continue;
		place =
		    (struct place){copy_bytes(at, length), strtol(at + length + strlen(line_mark), NULL, 10)};
		if (innermost_first)
			break;
	}
	free(folder);
	return place;
}
