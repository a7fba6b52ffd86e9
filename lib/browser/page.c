#include "browser/page.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/home.h"
#include "base/text.h"
#include "browser/console.h"
#include "browser/intercept.h"
#include "browser/masks.h"
#include "browser/page_time.h"
#include "browser/throws.h"
#include "run/plan.h"

/* Of the page's time, and by the clock for what the browser does without the page. */
#define RESPOND_SECONDS 5
#define COMPLY_SECONDS 60
/* editor/waiting.js calls this. */
#define PROGRESS_BINDING "ctProgress"
#define DEFAULT_HEIGHT 1080

/* They share one scope, in this order. */
static const char *const scripts[] = {
    "editor/masks.js",     "editor/stacks.js",   "editor/console.js",    "editor/waiting.js",
    "editor/requests.js",  "editor/ready.js",    "editor/media.js",      "editor/graph.js",
    "editor/layout.js",    "editor/convert.js",  "editor/show.js",       "editor/flaws.js",
    "editor/record.js",    "editor/remote.js",   "editor/audit.js",      "editor/adding.js",
    "editor/watching.js",  "editor/values.js",   "editor/drawing.js",    "editor/checks.js",
    "editor/own_nodes.js", "editor/examples.js", "editor/core_nodes.js", "editor/painted.js",
    "editor/missing.js",   "editor/tasks.js"};

static struct {
	char *context, *session, *url;
	bool frozen, crashed;
} page;

static json *doing;
static void (*overhearer)(const char *, json *);

int
page_height(void)
{
	int height = plan()->res;

	return height > 0 ? height : DEFAULT_HEIGHT;
}

int
page_width(void)
{
	return page_height() * 16 / 9;
}

static void
hear_progress(const char *payload)
{
	page_time_note_progress();
	if (!*payload)
		return;
	throws_renew();
	json_free(doing);
	doing = json_parse(payload, strlen(payload), NULL);
}

json *
page_take_doing(void)
{
	json *last = doing;

	doing = NULL;
	return last;
}

static void
hear(const char *session, const char *method, json *params)
{
	if (!same(session, page.session))
		return;
	console_hear(method, params);
	if (same(method, "Runtime.bindingCalled") && same(json_string(params, "name"), PROGRESS_BINDING))
		hear_progress(json_string_or(params, "payload", ""));
	else if (overhearer)
		overhearer(method, params);
	if (same(method, "Fetch.requestPaused")) {
		intercept_answer(session, page_url(), params);
	} else if (same(method, "Fetch.authRequired")) {
		intercept_authenticate(session, params);
	} else if (same(method, "Debugger.paused")) {
		throws_answer(params);
	} else if (same(method, "Page.javascriptDialogOpening")) {
		devtools_send(session, "Page.handleJavaScriptDialog", devtools_params("{\"accept\":true}"));
	} else if (same(method, "Inspector.targetCrashed") || same(method, "Inspector.detached")) {
		page.crashed = true;
		devtools_abandon();
	}
}

/* Call the browser for the id of something new. */
static enum devtools_outcome
create(const char *method, json *params, const char *id_key, char **id, double deadline)
{
	json *result;
	enum devtools_outcome outcome = devtools_call(NULL, method, params, deadline, &result);

	*id = outcome == DEVTOOLS_ANSWERED ? copy_string(json_string_or(result, id_key, "")) : NULL;
	json_free(result);
	return outcome;
}

/* In a context of its own, or the frontend would reopen the workflow that hung the last page. */
static enum devtools_outcome
create_blank_page(double deadline)
{
	char *target;
	enum devtools_outcome outcome = create("Target.createBrowserContext", json_new_object(),
	                                       "browserContextId", &page.context, deadline);

	if (outcome != DEVTOOLS_ANSWERED)
		return outcome;
	json *params = json_new_with("browserContextId", page.context);
	json_set_string(params, "behavior", "deny");
	devtools_send(NULL, "Browser.setDownloadBehavior", params);
	params = json_new_with("browserContextId", page.context);
	json_set_string(params, "url", "about:blank");
	outcome = create("Target.createTarget", params, "targetId", &target, deadline);
	if (outcome != DEVTOOLS_ANSWERED)
		return outcome;
	params = json_new_with("targetId", target);
	json_set_flag(params, "flatten", true);
	free(target);
	return create("Target.attachToTarget", params, "sessionId", &page.session, deadline);
}

static json *
our_scripts(struct page_setup setup)
{
	struct list routes = json_strings(setup.hidden_routes);
	json *hidden = json_new_strings(&routes);
	struct buf source = {0};

	/* ComfyUI serves a pack's scripts under one of these names, unless the pack chooses its own. */
	if (setup.hides_pack) {
		json_add_string(hidden, plan()->pack.name);
		json_add_string(hidden, plan()->pack.project_name);
	}
	buf_printf(&source,
	           "if (window === top) ((hiddenPacks, usesVueNodes, secretHashes) => {\n\"use strict\";\n");
	for (size_t i = 0; i < COUNT(scripts); i++)
		home_read(scripts[i], &source);
	buf_printf(&source, "})(%s, %s, %s);", json_text(hidden), setup.uses_vue ? "true" : "false",
	           json_text(masks_for_page()));
	json *params = json_new_with("source", source.data);
	buf_free(&source);
	json_free(hidden);
	return params;
}

/* Without this a page that was frozen stays hidden, and with it a page cannot be frozen. */
static void
emulate_focus(bool enabled)
{
	json *params = json_new_object();

	json_set_flag(params, "enabled", enabled);
	devtools_send(page.session, "Emulation.setFocusEmulationEnabled", params);
}

static enum devtools_outcome
prepare(struct page_setup setup, double deadline)
{
	static const char *const domains[] = {"Inspector.enable", "Page.enable", "Runtime.enable",
	                                      "Log.enable", "Performance.enable"};
	json *screen = devtools_params("{\"deviceScaleFactor\":1,\"mobile\":false}");

	for (size_t i = 0; i < COUNT(domains); i++)
		devtools_send(page.session, domains[i], NULL);
	devtools_send(page.session, "Runtime.addBinding", json_new_with("name", PROGRESS_BINDING));
	if (setup.traces_throws)
		throws_trace(page.session);
	devtools_send(page.session, "Fetch.enable", intercept_patterns());
	json_set_number(screen, "width", page_width());
	json_set_number(screen, "height", page_height());
	devtools_send(page.session, "Emulation.setDeviceMetricsOverride", screen);
	emulate_focus(true);
	return devtools_call(page.session, "Page.addScriptToEvaluateOnNewDocument", our_scripts(setup),
	                     deadline, NULL);
}

struct page_answer
page_open(const char *url, struct page_setup setup, double seconds)
{
	struct page_answer answer = {0};

	page_close();
	devtools_on_event(hear);
	double deadline = clock_now() + COMPLY_SECONDS;
	answer.outcome = create_blank_page(deadline);
	if (answer.outcome == DEVTOOLS_ANSWERED)
		answer.outcome = prepare(setup, deadline);
	if (answer.outcome != DEVTOOLS_ANSWERED)
		return answer;
	json *navigation;
	page.url = copy_string(url);
	answer.outcome = devtools_call(page.session, "Page.navigate", json_new_with("url", strf("%s/", url)),
	                               clock_now() + seconds, &navigation);
	if (json_string(navigation, "errorText"))
		answer.value = json_new_with("error", json_string(navigation, "errorText"));
	else if (answer.outcome == DEVTOOLS_ANSWERED)
		answer = page_run("ready", NULL, seconds);
	json_free(navigation);
	return answer;
}

void
page_close(void)
{
	char *context = page.context;

	free(page.session);
	free(page.url);
	page.context = page.session = page.url = NULL;
	page.frozen = page.crashed = false;
	if (context)
		devtools_call(NULL, "Target.disposeBrowserContext",
		              json_new_with("browserContextId", context), clock_now() + COMPLY_SECONDS, NULL);
	free(context);
}

const char *
page_url(void)
{
	return page.crashed || devtools_descriptor() < 0 ? NULL : page.url;
}

const char *
page_session(void)
{
	return page.session;
}

void
page_overhear(void (*listener)(const char *, json *))
{
	overhearer = listener;
}

struct page_answer
page_run(const char *task, json *input, double seconds)
{
	json *params = devtools_params("{\"awaitPromise\":true,\"returnByValue\":true}"), *result;
	char *argument = json_text(input), *expression = strf("ctRunTask(\"%s\", %s)", task, argument);

	json_set_string(params, "expression", expression);
	free(expression);
	free(argument);
	struct page_answer answer = {
	    page_time_call(page.session, "Runtime.evaluate", params, seconds, &result),
	    json_share(json_get(json_get(result, "result"), "value"))};
	/* ctRunTask catches what a task throws, so this document is not the one that we prepared. */
	if (json_has(result, "exceptionDetails"))
		answer.outcome = DEVTOOLS_FAILED;
	json_free(result);
	return answer;
}

enum devtools_outcome
page_capture(struct buf *png, double seconds)
{
	json *params = devtools_params("{\"format\":\"png\",\"optimizeForSpeed\":true}"), *result;
	enum devtools_outcome outcome =
	    page_time_call(page.session, "Page.captureScreenshot", params, seconds, &result);
	struct buf bytes = devtools_decode(json_string_or(result, "data", ""));

	buf_add(png, bytes.data, bytes.length);
	buf_free(&bytes);
	json_free(result);
	return outcome;
}

static bool
enter_state(const char *state)
{
	return devtools_call(page.session, "Page.setWebLifecycleState", json_new_with("state", state),
	                     clock_now() + COMPLY_SECONDS, NULL) == DEVTOOLS_ANSWERED;
}

/* The browser answers for a page that is stuck in a loop, so ask the page itself. */
static bool
responds(void)
{
	return page_time_call(page.session, "Runtime.evaluate", json_new_with("expression", "0"),
	                      RESPOND_SECONDS, NULL) == DEVTOOLS_ANSWERED;
}

void
page_freeze(void)
{
	if (!page_is_awake())
		return;
	page.frozen = true;
	emulate_focus(false);
	if (!responds() || !enter_state("frozen") || !responds())
		page_close();
}

void
page_thaw(void)
{
	if (!page_url())
		return;
	bool active = !page.frozen || enter_state("active");
	if (page.frozen)
		emulate_focus(true);
	page.frozen = false;
	if (!active || !responds())
		page_close();
}

bool
page_is_awake(void)
{
	return page_url() && !page.frozen;
}
