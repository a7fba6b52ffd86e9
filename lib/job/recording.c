#include "job/recording.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "browser/browser.h"
#include "browser/page.h"
#include "browser/scene.h"
#include "browser/video.h"
#include "job/follow.h"
#include "job/submit.h"
#include "run/finding.h"
#include "run/keeper.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "run/status.h"
#include "server/prompt.h"
#include "server/server.h"

/* The feed is looked at often at first, when most workflows end. */
#define SHORTEST_LOOK_SECONDS 0.005
#define LONGEST_LOOK_SECONDS 0.1
/* The workflow is shown for this long before it is queued, in the video alone. */
#define LEAD_IN_SECONDS 0.2
#define CANCEL_SECONDS 2

static struct {
	const char *workflow;
	json *queued, *findings;
	char *feed, *picture;
	off_t feed_read;
	double posted, length;
	bool lost; /* the page, or the browser */
} recording;

static void
remove_live_files(void)
{
	unlink(recording.feed);
	unlink(recording.picture);
}

static void
cancel_prompt(void)
{
	if (recording.posted > 0 &&
	    prompt_cancel(json_string(recording.queued, "url"), json_string(recording.queued, "prompt_id"),
	                  clock_now() + CANCEL_SECONDS) != PROMPT_ABSENT)
		server_halt();
}

/* For a failure that the next workflow would meet too. This one is left with no result. */
static _Noreturn void
abandon(const char *cause)
{
	file_remove(job_path(recording.workflow, "watched.json"));
	cancel_prompt();
	die(EXIT_TOOL, "cannot record %s: %s", recording.workflow, cause);
}

/* What a workflow does without its page proves nothing, so it ends as our failure. The next gets a new page.
 */
static void
lose_page(const char *cause)
{
	if (recording.lost)
		return;
	recording.lost = true;
	warn("cannot record %s: %s", recording.workflow, cause);
	cancel_prompt();
	if (json_has(recording.queued, "status"))
		follow_give_up(copy_string(cause));
	else
		json_set(recording.queued, "unsent", browser_failure(EXIT_TOOL, "%s", cause));
}

static void
add_warning(const char *message)
{
	finding_locate(finding_add(recording.findings, SEVERITY_WARNING, "video-incomplete", "%s", message),
	               plan_workflow(recording.workflow)->file, 0);
}

static void
add_flaws(const json *reply)
{
	JSON_EACH (flaw, json_get(reply, "flaws"))
		add_warning(json_as_string(flaw));
}

/* The error in a reply of the keeper, if it is the pack's. */
static const char *
pack_error(const json *reply)
{
	if (json_flag(reply, "lasting"))
		abandon(json_string(reply, "error"));
	if (fault_of(reply) == EXIT_TOOL)
		lose_page(json_string(reply, "error"));
	add_flaws(reply);
	return recording.lost ? NULL : json_string(reply, "error");
}

static void
note_reply(const json *answer)
{
	const char *body = json_string_or(answer, "body", "");
	struct reply reply = {.status = (long)json_number(answer, "status"),
	                      .error = "the page's request failed"};

	buf_add(&reply.body, body, strlen(body));
	submit_note_reply(recording.queued, &reply);
}

static void pass_time(double deadline);

static void
read_feed(void)
{
	json *lines = json_load_new_lines(recording.feed, &recording.feed_read);

	JSON_EACH (line, lines) {
		if (json_has(line, "event"))
			follow_event(json_get(line, "event"));
		else if (json_has(line, "reply") && !json_has(recording.queued, "status"))
			note_reply(json_get(line, "reply"));
		else if (json_has(line, "disconnected"))
			follow_by(pass_time, 0);
		else
			pack_error(line);
	}
	json_free(lines);
	if (!mailbox_owner(KEEPER_BROWSER))
		lose_page("the browser's keeper was stopped or killed while it worked; run again");
}

static struct buf
latest_picture(void)
{
	struct buf jpeg = {0};

	file_read(recording.picture, JSON_MAX_BYTES, &jpeg);
	return jpeg;
}

static void
pass_time(double deadline)
{
	double running = clock_now() - recording.posted, length = LEAD_IN_SECONDS + running;
	double look = fmin(SHORTEST_LOOK_SECONDS + running / 50, LONGEST_LOOK_SECONDS);

	if ((long)(length * VIDEO_FPS) > (long)(recording.length * VIDEO_FPS))
		video_show(latest_picture());
	recording.length = length;
	const char *failure = video_extend(length, fmin(deadline, clock_now() + look));
	if (failure)
		abandon(failure);
	read_feed();
}

static void
await_first_picture(void)
{
	double deadline = clock_now() + browser_work_seconds();

	for (; !recording.lost && !file_exists(recording.picture); clock_pause(SHORTEST_LOOK_SECONDS)) {
		read_feed();
		if (clock_now() > deadline)
			lose_page("Chromium sent no picture of the page");
	}
	video_show(latest_picture());
	recording.length = LEAD_IN_SECONDS;
}

static void
refuse(const char *error)
{
	json_set(recording.queued, "unsent", browser_failure(EXIT_PACK, "%s", error));
}

void
recording_begin(const char *workflow, json *queued)
{
	json *request = mailbox_request("stage");
	json *scene = json_set(request, "input", scene_of(plan_workflow(workflow), true));

	recording.workflow = workflow;
	recording.queued = queued;
	recording.findings = json_new_array();
	recording.feed = live_path("%ld.feed", (long)getpid());
	recording.picture = live_path("%ld.jpeg", (long)getpid());
	remove_live_files();
	atexit(remove_live_files);
	video_open(page_width(), page_height());

	json_carry(scene, queued, "client_id");
	json_set(request, "outputs", scene_files(workflow, NULL));
	json_set_string(request, "feed", recording.feed);
	json_set_string(request, "picture", recording.picture);
	json_set_number(request, "owner", getpid());
	const char *error = pack_error(browser_ask(workflow, request));
	if (error)
		refuse(error);
	else
		await_first_picture();
}

void
recording_post(void)
{
	json *request = mailbox_request("queue");

	json_set_string(json_set(request, "input", json_new_object()), "body",
	                submit_body(recording.workflow, recording.queued));
	double deadline = submit_start_clock(recording.queued);
	recording.posted = clock_now();
	json *reply = browser_send(request);
	const char *error = pack_error(reply);
	if (error)
		refuse(error);
	if (error || recording.lost)
		return;
	/* A busy page is late with its events, and some failures are told by an event alone. */
	follow_by(pass_time, json_flag(reply, "connected") ? browser_work_seconds() : 0);
	while (!recording.lost && !json_has(recording.queued, "status") && clock_now() < deadline &&
	       !server_is_down())
		follow_pass_time(deadline);
	if (!recording.lost && !json_has(recording.queued, "status"))
		submit_note_reply(recording.queued, &(struct reply){.error = "there was no answer"});
}

bool
recording_is_lost(void)
{
	return recording.lost;
}

static void
publish(const char *workflow, const char *video, json *findings)
{
	json *record = json_new_object();

	json_set_string(record, "video", video);
	json_set(record, "findings", findings);
	json_save(job_path(workflow, "video.json"), record);
}

void
recording_discard(const char *workflow)
{
	if (recording.posted > 0 && !recording.lost && !json_has(recording.queued, "unsent"))
		browser_log_console(workflow, browser_send(mailbox_request("discard")));
	publish(workflow, NULL, json_new_array());
}

void
recording_finish(const struct verdict *verdict, json *history_entry)
{
	const char *name = strf("videos/%s/driver.mp4", recording.workflow);
	json *request = mailbox_request("wrap");
	json *ending = json_set(request, "input", json_new_object());

	json_set_string(ending, "name", recording.workflow);
	scene_add_ending(ending, verdict, history_entry);
	json *reply = browser_send(request);
	browser_log_console(recording.workflow, reply);
	add_flaws(reply);
	if (json_has(reply, "error"))
		add_warning(strf("the video may not show the end: %s", json_string(reply, "error")));
	const char *failure = video_close(recording.length, latest_picture(), run_path("%s", name));
	if (failure)
		abandon(failure);
	publish(recording.workflow, name, recording.findings);
	FINDING_EACH (finding, recording.findings)
		if (!summary_follows())
			warn("%s", finding_describe(finding));
}
