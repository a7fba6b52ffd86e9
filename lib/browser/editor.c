#include "browser/editor.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/text.h"
#include "browser/browser.h"
#include "browser/chromium.h"
#include "browser/console.h"
#include "browser/page_time.h"
#include "run/plan.h"
#include "run/status.h"
#include "server/server.h"

/* The frontend keeps a little of every workflow that it has shown. */
#define USES_PER_PAGE 200
/* By the clock. A browser that has ended is noticed at once. */
#define BROWSER_ANSWER_SECONDS 60
#define PROBE_SECONDS 5

static unsigned uses;
static json *startup_console;
/* The boot of the server under which the pack's scripts kept the page from loading. */
static char *broken_boot;
/* The "page" of the last request; NULL for the usual one. */
static json *wanted_page;

static struct page_setup
wanted_setup(void)
{
	return (struct page_setup){
	    .uses_vue = json_flag(wanted_page, "uses_vue"),
	    .traces_throws = wanted_page && !json_has(wanted_page, "hidden_routes"),
	    .hides_pack = json_has(wanted_page, "hidden_routes"),
	    .hidden_routes = json_get(wanted_page, "hidden_routes"),
	};
}

static bool
succeeded(const struct page_answer *answer)
{
	return answer->outcome == DEVTOOLS_ANSWERED && !json_has(answer->value, "error");
}

static bool
browser_responds(void)
{
	double deadline = clock_now() + BROWSER_ANSWER_SECONDS;

	return devtools_call(NULL, "Browser.getVersion", NULL, deadline, NULL) == DEVTOOLS_ANSWERED;
}

json *
editor_lost_browser(void)
{
	if (browser_responds())
		return NULL;
	return browser_failure(EXIT_TOOL,
	                       "Chromium %s; see that the machine has memory to spare, and run again",
	                       chromium_describe_end());
}

json *
editor_too_slow(void)
{
	return browser_lasting_failure(strf(
	    "ComfyUI's page neither finished nor hung within %d s; the machine is too busy, or a script is "
	    "blocked in a synchronous request",
	    PAGE_TIME_LONGEST_CALL_SECONDS));
}

json *
editor_launch(void)
{
	/* A browser that died while idle harmed no workflow, so it is replaced in silence. */
	if (!browser_responds()) {
		chromium_stop();
		page_close();
	}
	char *error = chromium_start(plan()->server_url ? plan()->server_url : "http://127.0.0.1");
	return error ? browser_lasting_failure(error) : json_new_object();
}

static json *
broken_by_pack(void)
{
	return browser_failure(EXIT_PACK,
	                       "ComfyUI's page does not finish loading with the pack's scripts, and does "
	                       "without them; look for an endless loop or wait in the pack's web folder");
}

static json *
never_loaded(const char *url, const struct page_answer *answer)
{
	if (answer->outcome == DEVTOOLS_TOO_SLOW)
		return editor_too_slow();
	const char *cause = answer->outcome == DEVTOOLS_SILENT
	                        ? strf("it was not ready within %g s", browser_load_seconds())
	                        : json_string_or(answer->value, "error", "it crashed");

	return browser_lasting_failure(
	    strf("ComfyUI's page at %s did not load: %s; see server.log", url, cause));
}

/* A second try without the pack's scripts tells whether they are the cause. */
static json *
load_without_pack(const struct server *server)
{
	struct page_setup setup = {.uses_vue = wanted_setup().uses_vue, .hides_pack = true};
	struct page_answer control = page_open(server->url, setup, browser_load_seconds());
	json *reply = NULL;

	json_free(console_take());
	if (!succeeded(&control)) {
		reply = editor_lost_browser();
		if (!reply)
			reply = never_loaded(server->url, &control);
	} else if (json_number(control.value, "hidden_scripts") > 0) {
		free(broken_boot);
		broken_boot = setup.uses_vue ? NULL : copy_string(server->boot);
		reply = broken_by_pack();
	}
	json_free(control.value);
	if (reply)
		page_close();
	return reply ? reply : json_new_object();
}

static json *
load(const struct server *server)
{
	if (same(broken_boot, server->boot) && !wanted_setup().hides_pack)
		return broken_by_pack();
	json *reply = editor_launch();
	if (json_has(reply, "error"))
		return reply;
	json_free(console_take());
	struct page_answer answer = page_open(server->url, wanted_setup(), browser_load_seconds());
	json_free(startup_console);
	startup_console = console_take();
	uses = 0;
	if (!succeeded(&answer)) {
		json_free(reply);
		reply = editor_lost_browser();
		if (!reply)
			reply = answer.outcome == DEVTOOLS_TOO_SLOW ? editor_too_slow()
			                                            : load_without_pack(server);
	}
	json_free(answer.value);
	return reply;
}

static json *
prepare_page(void)
{
	struct server server = server_look();
	json *reply;

	page_thaw();
	if (server.state != SERVER_READY)
		reply = browser_failure(EXIT_TOOL, "the server is not running; see server.log");
	else if (same(page_url(), server.url) && uses < USES_PER_PAGE)
		reply = json_new_object();
	else
		reply = load(&server);
	server_forget(&server);
	return reply;
}

/* Whether the page is only waiting for a server that does not answer. */
static bool
waits_for_server(void)
{
	struct page_answer probe = page_run("probe", NULL, PROBE_SECONDS);
	bool waits = probe.outcome == DEVTOOLS_ANSWERED && !json_flag(probe.value, "server_answers");

	json_free(probe.value);
	return waits;
}

/*
 * The failure to report for work that had no answer, or NULL when it deserves a try on a new page. The pack
 * is blamed for hanging a new page or crashing two, and never for a dead browser or a silent server.
 */
static json *
judge(enum devtools_outcome outcome, bool retried)
{
	json *reply = editor_lost_browser();
	bool hung = outcome == DEVTOOLS_SILENT;

	if (reply)
		return reply;
	if (outcome == DEVTOOLS_TOO_SLOW)
		return editor_too_slow();
	if (hung && waits_for_server())
		return browser_failure(EXIT_TOOL, "the server stopped answering the page; see server.log");
	/* An earlier workflow may have left a loop behind, and a page can be killed from outside. */
	if (!retried && (!hung || uses > 1))
		return NULL;
	if (hung)
		reply = browser_failure(
		    EXIT_PACK,
		    "ComfyUI's page hung for %g s on this workflow; look for an endless loop or "
		    "wait in the scripts of its nodes",
		    browser_work_seconds());
	else
		reply = browser_failure(
		    EXIT_PACK, "ComfyUI's page crashed or went elsewhere on this workflow, twice; look "
		               "at the scripts of its nodes");
	json_set_string(reply, "lost_page", hung ? "hung" : "crashed");
	return reply;
}

static json *
attempt(editor_work *work, const json *request, bool retried)
{
	json *reply = prepare_page();

	if (json_has(reply, "error"))
		return reply;
	json_free(reply);
	json_free(console_take());
	json_free(page_take_doing());
	uses++;
	double seconds = wanted_page ? json_number(wanted_page, "seconds") : browser_work_seconds();
	struct page_answer answer = work(request, seconds);
	if (answer.outcome == DEVTOOLS_ANSWERED && json_is_object(answer.value)) {
		if (json_has(answer.value, "error"))
			fault_set(answer.value, EXIT_PACK);
		return answer.value;
	}
	json_free(answer.value);
	reply = judge(answer.outcome, retried);
	page_close();
	return reply;
}

static void
want_page(json *page)
{
	if (!json_object_equal(wanted_page, page))
		page_close();
	json_free(wanted_page);
	wanted_page = json_share(page);
}

json *
editor_do(editor_work *work, const json *request)
{
	want_page(json_get(request, "page"));
	json *reply = attempt(work, request, false);
	if (!reply)
		reply = attempt(work, request, true);
	json_set(reply, "startup_console", json_share(startup_console));
	json_set(reply, "console", console_take());
	json_set(reply, "doing", page_take_doing());
	return reply;
}
