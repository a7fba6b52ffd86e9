#include "browser/screencast.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/spelling.h"
#include "base/text.h"
#include "browser/browser.h"
#include "browser/console.h"
#include "browser/editor.h"
#include "browser/intercept.h"
#include "browser/page_time.h"
#include "browser/video.h"
#include "run/plan.h"
#include "run/private.h"

#define FRAME_SECONDS (1.0 / VIDEO_FPS)
#define JPEG "\"format\":\"jpeg\",\"quality\":85"

static struct {
	json *request; /* of "stage"; NULL when nothing is recorded */
	int feed;
	double last_frame, resume_at;
} recording;

static void
append_to_feed(const char *line)
{
	if (!write_all(recording.feed, line, strlen(line)) || !write_all(recording.feed, "\n", 1))
		die(EXIT_TOOL, "cannot write %s:", json_string(recording.request, "feed"));
}

static void
publish_picture(const json *frame)
{
	struct buf jpeg = devtools_decode(json_string_or(frame, "data", ""));

	file_write(json_string(recording.request, "picture"), jpeg.data, jpeg.length);
	buf_free(&jpeg);
}

static void
start_screencast(void)
{
	recording.resume_at = 0;
	devtools_send(page_session(), "Page.startScreencast", devtools_params("{" JPEG "}"));
}

/*
 * A screencast costs nothing while the page is still, but up to 60 frames a second while it moves.
 * Late acknowledgements would slow it, and lose the last change; a pause ends with a fresh frame.
 */
static void
take_frame(const json *frame)
{
	json *receipt = json_new_object();

	publish_picture(frame);
	json_carry(receipt, frame, "sessionId");
	devtools_send(page_session(), "Page.screencastFrameAck", receipt);
	if (clock_now() - recording.last_frame < FRAME_SECONDS / 2 && recording.resume_at == 0) {
		devtools_send(page_session(), "Page.stopScreencast", NULL);
		recording.resume_at = recording.last_frame + FRAME_SECONDS;
	}
	recording.last_frame = clock_now();
}

static void
hear(const char *method, json *params)
{
	if (same(method, "Page.screencastFrame"))
		take_frame(params);
	else if (same(method, "Runtime.bindingCalled") && same(json_string(params, "name"), "ctReport"))
		append_to_feed(json_string_or(params, "payload", ""));
}

static void
stop(void)
{
	if (!recording.request)
		return;
	page_overhear(NULL);
	intercept_serve(NULL);
	if (page_url())
		devtools_send(page_session(), "Page.stopScreencast", NULL);
	close(recording.feed);
	json_free(recording.request);
	recording.request = NULL;
}

struct page_answer
screencast_stage(const json *request, double seconds)
{
	stop();
	devtools_send(page_session(), "Runtime.addBinding", json_new_with("name", "ctReport"));
	intercept_serve(json_get(request, "outputs"));
	struct page_answer answer = page_run("stage", json_get(request, "input"), seconds);
	if (answer.outcome != DEVTOOLS_ANSWERED || json_has(answer.value, "error")) {
		intercept_serve(NULL);
		return answer;
	}
	recording.request = json_share((json *)request);
	recording.feed = file_open_log(json_string(request, "feed"));
	page_overhear(hear);
	start_screencast();
	return answer;
}

/* A failure of ours if the browser or its page has died, else NULL. */
static json *
lost_page(void)
{
	json *reply = editor_lost_browser();

	if (reply || (page_url() && recording.request))
		return reply;
	return browser_failure(
	    EXIT_TOOL, "Chromium's page crashed; see that the machine has memory to spare, and run again");
}

/* The reply to a task. A page that lives and does not answer is in the hands of the pack's scripts. */
static json *
reply_for(struct page_answer answer)
{
	if (answer.outcome == DEVTOOLS_ANSWERED && json_is_object(answer.value))
		return answer.value;
	json *reply = answer.outcome == DEVTOOLS_TOO_SLOW ? editor_too_slow() : lost_page();
	stop();
	page_close();
	json_free(answer.value);
	return reply ? reply
	             : browser_failure(EXIT_PACK,
	                               "ComfyUI's page hung or went elsewhere on this workflow; look at "
	                               "the scripts of its nodes");
}

json *
screencast_queue(const json *request)
{
	if (!recording.request)
		return lost_page();
	json *input = json_get(request, "input");
	char *body = private_reveal(json_string_or(input, "body", ""), spelling_json, plan_is_attached());
	json_set_string(input, "body", body);
	free(body);
	return reply_for(page_run("queue", input, browser_work_seconds()));
}

json *
screencast_wrap(const json *request)
{
	double seconds = browser_work_seconds();
	json *last = NULL;

	if (!recording.request)
		return lost_page();
	page_overhear(NULL);
	devtools_send(page_session(), "Page.stopScreencast", NULL);
	struct page_answer answer = page_run("wrap", json_get(request, "input"), seconds);
	if (answer.outcome == DEVTOOLS_ANSWERED)
		answer.outcome = page_time_call(page_session(), "Page.captureScreenshot",
		                                devtools_params("{" JPEG "}"), seconds, &last);
	if (answer.outcome == DEVTOOLS_ANSWERED)
		publish_picture(last);
	json_free(last);
	json *reply = reply_for(answer);
	stop();
	json_set(reply, "console", console_take());
	return reply;
}

json *
screencast_discard(const json *request)
{
	json *reply = json_new_object();

	(void)request;
	if (recording.request)
		json_free(page_run("discard", NULL, browser_work_seconds()).value);
	stop();
	json_set(reply, "console", console_take());
	return reply;
}

bool
screencast_is_on(void)
{
	if (recording.request && !page_url()) {
		json *failure = lost_page();
		char *line = json_text(failure);
		append_to_feed(line);
		free(line);
		json_free(failure);
		stop();
	} else if (recording.request && kill((pid_t)json_number(recording.request, "owner"), 0) < 0) {
		stop();
	}
	return recording.request != NULL;
}

double
screencast_update(void)
{
	if (recording.resume_at > 0 && clock_now() >= recording.resume_at)
		start_screencast();
	devtools_flush();
	return recording.resume_at > 0 ? recording.resume_at : clock_now() + 1;
}
