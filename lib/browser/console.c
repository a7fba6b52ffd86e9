#include "browser/console.h"

#include <stdlib.h>

#include "base/text.h"

#define MAX_ENTRIES 1000
#define MAX_TEXT_BYTES (8 * KIB)

static json *heard;

/* The source is anything with a url, and perhaps a lineNumber. */
static void
note(const char *level, const char *text, const json *source)
{
	/* A browser's own console hides these two levels as well. */
	if (same(level, "debug") || same(level, "verbose") || json_count(heard) > MAX_ENTRIES)
		return;
	if (!heard)
		heard = json_new_array();
	bool full = json_count(heard) == MAX_ENTRIES;
	json *entry = json_add(heard, json_new_object());
	char *shortened = text_shorten(full ? "further messages are left out" : text, MAX_TEXT_BYTES);
	json_set_string(entry, "level", full ? "info" : level);
	json_set_string(entry, "text", shortened);
	free(shortened);
	if (full || !*json_string_or(source, "url", ""))
		return;
	shortened = text_shorten(json_string(source, "url"), KIB);
	json_set_string(entry, "url", shortened);
	if (json_has(source, "lineNumber"))
		json_set_number(entry, "line", json_number(source, "lineNumber") + 1);
	free(shortened);
}

void
console_hear(const char *method, json *params)
{
	const json *thrown = json_get(params, "exceptionDetails"), *logged = json_get(params, "entry");
	/* editor/console.js has made one string of the arguments. */
	const json *said = thrown ? json_get(thrown, "exception") : json_at(json_get(params, "args"), 0);
	const char *text = json_string_or(said, "value", json_string_or(said, "description", ""));

	if (same(method, "Runtime.consoleAPICalled"))
		note(json_string_or(params, "type", "log"), text, NULL);
	else if (same(method, "Runtime.exceptionThrown"))
		note("uncaught", *text ? text : json_string_or(thrown, "text", ""), thrown);
	else if (same(method, "Log.entryAdded"))
		note(json_string_or(logged, "level", "info"), json_string_or(logged, "text", ""), logged);
	else if (same(method, "Page.javascriptDialogOpening"))
		note("dialog", json_string_or(params, "message", ""), NULL);
}

json *
console_take(void)
{
	json *entries = heard ? heard : json_new_array();

	heard = NULL;
	return entries;
}

void
console_format(struct buf *out, const json *entries)
{
	JSON_EACH (entry, entries) {
		const char *text = json_string_or(entry, "text", ""), *url = json_string(entry, "url");
		buf_printf(out, "[%s] %s", json_string_or(entry, "level", "log"), text);
		if (url && !contains(text, url) && json_has(entry, "line"))
			buf_printf(out, " (%s:%.0f)", url, json_number(entry, "line"));
		else if (url && !contains(text, url))
			buf_printf(out, " (%s)", url);
		buf_printf(out, "\n");
	}
}
