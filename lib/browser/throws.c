#include "browser/throws.h"

#include <stdlib.h>

#include "base/text.h"
#include "browser/devtools.h"

/* In one step of the page's work. Each costs milliseconds, and a script may catch exceptions in a long loop.
 */
#define MOST_PAUSES 500

static char *traced_session;
static unsigned pauses;

static void
pause_on(const char *exceptions)
{
	devtools_send(traced_session, "Debugger.setPauseOnExceptions", json_new_with("state", exceptions));
}

void
throws_trace(const char *session)
{
	free(traced_session);
	traced_session = copy_string(session);
	pauses = 0;
	devtools_send(session, "Debugger.enable", NULL);
	/* A script's debugger statements then do nothing, as for its users. */
	devtools_send(session, "Debugger.setBreakpointsActive", devtools_params("{\"active\":false}"));
	pause_on("all");
}

void
throws_renew(void)
{
	if (pauses >= MOST_PAUSES)
		pause_on("all");
	pauses = 0;
}

static void
resume(json *answer)
{
	(void)answer;
	devtools_send(traced_session, "Debugger.resume", NULL);
}

/* The parameters of Runtime.callFunctionOn. */
static json *
call_of_note(const json *paused)
{
	const json *scopes = json_get(json_at(json_get(paused, "callFrames"), 0), "scopeChain");
	const json *window = json_get(json_at(scopes, json_count(scopes) - 1), "object");
	json *params = json_new_with("functionDeclaration", "(value) => globalThis.ctNoteThrow?.(value)");
	json *argument = json_add(json_set(params, "arguments", json_new_array()), json_new_object());

	for (const char *const *key = WORDS("value", "unserializableValue", "objectId"); *key; key++)
		if (json_has(json_get(paused, "data"), *key))
			json_carry(argument, json_get(paused, "data"), *key);
	json_carry(params, window, "objectId");
	return params;
}

void
throws_answer(const json *paused)
{
	const json *thrown = json_get(paused, "data");

	if (++pauses == MOST_PAUSES)
		pause_on("uncaught");
	/* Chromium lets a resume overtake other commands, so it has to wait for the answer. */
	if (thrown && !contains(json_string_or(thrown, "description", ""), "\n    at "))
		devtools_ask(traced_session, "Runtime.callFunctionOn", call_of_note(paused), resume);
	else
		resume(NULL);
}
