#include "judge/traceback.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "run/witness.h"

#define MESSAGE_LIMIT (4 * KIB)
#define TRACEBACK_LIMIT (64 * KIB)
#define CAUSE_LIMIT (16 * KIB)
#define DEATH_LINES 25
#define LINE_LIMIT 400
#define WITNESS_FRAME "/" WITNESS_PACK "/"
#define EXECUTOR_FRAME "/execution.py\""
#define FATAL_HEADING "Fatal Python error"
#define UNCAUGHT "terminate called after throwing an instance of '"
#define WHAT "'\n  what():  "
#define HEADING "Traceback (most recent call last):\n"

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
	return strf(HEADING "%s%s\n", text_shorten(text.data, TRACEBACK_LIMIT), traceback_headline(failure));
}

static const char *
transition(const char *relation)
{
	if (same(relation, "context"))
		return "During handling of the above exception, another exception occurred:";
	return same(relation, "member")
	           ? "The above exception is a member of a group below:"
	           : "The above exception was the direct cause of the following exception:";
}

const char *
traceback_causes(const json *causes)
{
	struct buf text = {0};

	JSON_EACH (cause, causes) {
		if (text.length > TRACEBACK_LIMIT)
			return strf("%s(More exceptions are left out here.)\n\n", text.data);
		buf_printf(&text, "%s\n\n%s\n\n",
		           text_trim(text_shorten(json_string_or(cause, "traceback", ""), CAUSE_LIMIT)),
		           transition(json_string(cause, "relation")));
	}
	return buf_text(&text);
}

const char *
traceback_logged_causes(const char *log, const json *failure)
{
	const char *outermost = json_as_string(json_at(json_get(failure, "traceback"), 0));
	const char *report = log ? strstr(log, "!!! Exception during processing !!!") : NULL;
	const char *first = report && outermost ? strstr(report, HEADING) : NULL;
	const char *last = first ? strstr(first, strf(HEADING "%s", outermost)) : NULL;

	if (!last || last == first)
		return "";
	return strf("%s\n\n",
	            text_trim(text_shorten(copy_bytes(first, (size_t)(last - first)), TRACEBACK_LIMIT)));
}

/* A frame's source is indented under it. */
static char *
tidy_lines(const char *text)
{
	struct list lines = text_split(text, "\n"), kept = {0};
	bool is_ours = false;

	LIST_EACH (line, lines) {
		is_ours = contains(line, WITNESS_FRAME) || (is_ours && starts_with(line, "    "));
		if (!is_ours)
			list_add(&kept, text_shorten(line, LINE_LIMIT));
	}
	return list_join(&kept, "\n");
}

/* A pack's own threads idle in its code too, so only what ComfyUI or the witness called counts. */
char *
traceback_of_hang(const json *stacks, const char *pack)
{
	const char *chosen = NULL;

	JSON_EACH (each, stacks) {
		const char *stack = json_as_string(each);
		bool executes = contains(stack, EXECUTOR_FRAME);
		if ((executes || contains(stack, WITNESS_FRAME)) && traceback_blame(stack, pack).file) {
			chosen = stack;
			break;
		}
		if (executes && !chosen)
			chosen = stack;
	}
	return chosen ? tidy_lines(chosen) : NULL;
}

static const char *
fatal_stack(const char *log)
{
	const char *fatal = log ? strstr(log, FATAL_HEADING) : NULL;
	const char *stack = fatal ? strstr(fatal, "\nStack (") : NULL;

	/* That is how faulthandler heads a lone thread's stack. Among several, it marks the guilty one. */
	return fatal && !stack ? strstr(fatal, "\nCurrent thread") : stack;
}

/* With ComfyUI's allocator, that is how an error in a CUDA kernel ends: at the next tensor that is freed. */
static const char *
uncaught_in_cpp(const char *log)
{
	const char *type = strstr(log, UNCAUGHT);

	if (!type)
		return "";
	type += strlen(UNCAUGHT);
	int length = (int)strcspn(type, "'\n");
	if (!starts_with(type + length, WHAT))
		return "";
	const char *message = type + length + strlen(WHAT);
	return strf("%.*s: %.*s\n", length, type, (int)strcspn(message, "\n"), message);
}

char *
traceback_of_death(const char *log)
{
	const char *fatal = strstr(log, FATAL_HEADING), *stack = fatal_stack(log);

	if (!stack)
		return tidy_lines(text_last_lines(log, DEATH_LINES));
	const char *end = strstr(stack, "\n\n");
	return tidy_lines(text_shorten(strf("%s%.*s%.*s", uncaught_in_cpp(log), (int)strcspn(fatal, "\n"),
	                                    fatal, (int)(end ? (size_t)(end - stack) : strlen(stack)), stack),
	                               TRACEBACK_LIMIT));
}

bool
traceback_died_on_weights(const char *log)
{
	const char *stack = fatal_stack(log), *innermost = stack ? strstr(stack, "\n  File ") : NULL;

	return innermost &&
	       contains(copy_bytes(innermost, 1 + strcspn(innermost + 1, "\n")), WITNESS_FRAME "stand_ins/");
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
