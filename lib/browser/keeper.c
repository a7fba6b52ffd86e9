#include "browser/keeper.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/text.h"
#include "browser/browser.h"
#include "browser/chromium.h"
#include "browser/editor.h"
#include "browser/intercept.h"
#include "browser/screencast.h"
#include "run/plan.h"
#include "server/server.h"

/* Longer than the gap between two requests of one program. */
#define FREEZE_AFTER_SECONDS 0.25

static struct keeper *self;

static json *
start(const json *request)
{
	(void)request;
	return editor_launch();
}

/* The task that has the name of the command. */
static struct page_answer
run_task(const json *request, double seconds)
{
	return page_run(json_string(request, "command"), json_get(request, "input"), seconds);
}

static enum devtools_outcome
capture(const json *request, double seconds)
{
	struct buf png = {0};
	enum devtools_outcome outcome = page_capture(&png, seconds);

	if (png.length)
		file_write(json_string(request, "file"), png.data, png.length);
	buf_free(&png);
	return outcome;
}

static struct page_answer
shoot(const json *request, double seconds)
{
	intercept_serve(json_get(request, "outputs"));
	struct page_answer answer = page_run("show", json_get(request, "input"), seconds);
	if (answer.outcome == DEVTOOLS_ANSWERED && !json_has(answer.value, "error"))
		answer.outcome = capture(request, seconds);
	intercept_serve(NULL);
	return answer;
}

/* One of editor/checks.js, which may pause for a picture. */
static struct page_answer
check(const json *request, double seconds)
{
	intercept_serve(json_get(request, "outputs"));
	struct page_answer answer = page_run("startCheck", json_get(request, "input"), seconds);
	if (json_flag(answer.value, "paused") &&
	    (answer.outcome = capture(request, seconds)) == DEVTOOLS_ANSWERED) {
		json_free(answer.value);
		answer = page_run("resumeCheck", NULL, seconds);
	}
	intercept_serve(NULL);
	return answer;
}

/* Each command has either a handler of its own, or work to be done in the editor. */
static const struct {
	const char *name;
	json *(*handle)(const json *request);
	editor_work *work;
} commands[] = {
    {"start", .handle = start},
    {"convert", .work = run_task},
    {"promptOfNewNodes", .work = run_task},
    {"shoot", .work = shoot},
    {"stage", .work = screencast_stage},
    {"queue", .handle = screencast_queue},
    {"wrap", .handle = screencast_wrap},
    {"inspectPage", .work = run_task},
    {"saveCoreNodes", .work = run_task},
    {"missingFiles", .work = run_task},
    {"check", .work = check},
    {"discard", .handle = screencast_discard},
};

static json *
dispatch(const json *request)
{
	const char *name = json_string_or(request, "command", "");

	for (size_t i = 0; i < COUNT(commands); i++)
		if (same(commands[i].name, name))
			return commands[i].work ? editor_do(commands[i].work, request)
			                        : commands[i].handle(request);
	return browser_failure(EXIT_TOOL, "the browser's keeper does not know \"%s\"; run ct-browser stop",
	                       name);
}

/* The browser may be started ahead of the server, so only a keeper that was seen can have gone. */
static bool
server_has_gone(void)
{
	static bool seen;
	bool present = plan_is_attached() || mailbox_owner(KEEPER_SERVER);

	seen |= present;
	return seen && !present;
}

static void
leave_if_due(void)
{
	if (keeper_must_stop(self) || server_has_gone())
		exit(EXIT_PASSED);
}

/* A keeper has no stderr, so the cause of its death goes to whoever waits for it. */
static void
tell_asker(enum exit_code code, const char *cause)
{
	(void)code;
	mailbox_answer(&self->mailbox, browser_failure(EXIT_TOOL, "%s", cause));
}

static void
wait_for_work(double last_request)
{
	struct pollfd events = {.fd = devtools_descriptor(), .events = POLLIN};
	double until = last_request + (page_is_awake() ? FREEZE_AFTER_SECONDS : KEEPER_IDLE_SECONDS);

	if (screencast_is_on())
		keeper_poll(self, &events, 1, screencast_update());
	else if (clock_now() >= until && page_is_awake())
		page_freeze();
	else if (clock_now() >= until && self->owner_pipe < 0)
		exit(EXIT_PASSED);
	else
		keeper_poll(self, &events, 1,
		            clock_now() < until ? until : clock_now() + KEEPER_IDLE_SECONDS);
	devtools_pump();
}

void
keep_browser(struct keeper *keeper)
{
	double last_request = clock_now();

	self = keeper;
	atexit(chromium_stop);
	msg_on_death(tell_asker);
	devtools_while_waiting(leave_if_due);
	for (;;) {
		leave_if_due();
		json *request = mailbox_take(&keeper->mailbox);
		if (request) {
			mailbox_answer(&keeper->mailbox, dispatch(request));
			json_free(request);
			last_request = clock_now();
		} else {
			wait_for_work(last_request);
		}
	}
}
