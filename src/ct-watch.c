#include "base/clock.h"
#include "base/text.h"
#include "base/wake.h"
#include "job/continuation.h"
#include "job/follow.h"
#include "run/job.h"
#include "run/mailbox.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "run/step.h"

/* Beyond the deadlines that ct-queue keeps itself. */
#define MARGIN_SECONDS 60

static const char *workflow, *queued_file;

static void
begin(json *queued)
{
	follow_begin(workflow, queued);
	if (json_string(queued, "url"))
		follow_listen();
}

/* Listen for the prompt that ct-queue is about to post, and return its record once it has. */
static json *
meet_queuer(struct mailbox *mailbox, json *announced)
{
	double started = clock_now(), deadline = started + plan()->timeout + MARGIN_SECONDS;
	json *queued;

	begin(announced);
	mailbox_answer(mailbox, json_new_object());
	while (!(queued = json_load(queued_file))) {
		if (clock_now() > deadline)
			die(EXIT_TOOL, "ct-queue announced %s, and never queued it", workflow);
		follow_pass_time(clock_now() + (clock_now() - started < 1 ? 0.001 : 0.05));
	}
	return queued;
}

static json *
await_queuing(bool only_the_next)
{
	double deadline = clock_now() + 2 * (plan()->boot_timeout + plan()->timeout) + MARGIN_SECONDS;
	struct mailbox mailbox;
	json *queued = NULL;

	if (!mailbox_open(&mailbox, WATCHER))
		die(EXIT_USAGE, "another ct-watch is waiting in %s; one workflow runs at a time",
		    rundir_name);
	if (!only_the_next)
		warn("%s is not queued yet; waiting for ct-queue", workflow);
	while (!queued) {
		json *request = mailbox_take(&mailbox);
		if (same(json_string(request, "workflow"), workflow))
			queued = meet_queuer(&mailbox, json_get(request, "queued"));
		else if (request)
			mailbox_answer(&mailbox, json_new_object());
		else if (!only_the_next && (queued = json_load(queued_file)))
			begin(queued);
		else if (clock_now() > deadline)
			die(EXIT_USAGE, "%s was never queued; run ct-queue", workflow);
		else
			wake_poll(&(struct pollfd){.fd = mailbox.wake_pipe, .events = POLLIN}, 1,
			          clock_now() + 0.1);
	}
	mailbox_close(&mailbox);
	return queued;
}

int
main(int argc, char **argv)
{
	bool next = false;
	const struct cli_option options[] = {
	    RUNDIR_OPTION,
	    {0, "next", NULL, "wait for the next ct-queue, even if the workflow was queued before",
	     .flag = &next},
	    {0},
	};
	struct list operands = cli_parse(
	    &(struct cli){"ct-watch", "WORKFLOW",
	                  "Follow a workflow to its end, recording events and memory.", 1, 1, options},
	    argc, argv);

	workflow = plan_selected_or(&operands).items[0];
	queued_file = job_path(workflow, "queued.json");
	step_need(LEVEL_REGISTRATION);
	json *queued = next ? NULL : json_load(queued_file),
	     *watched = json_load(job_path(workflow, "watched.json"));
	const char *outcome = json_string(watched, "outcome");

	/* Watching a prompt again could only replace the evidence by less. */
	if (!same(json_string(watched, "prompt_id"), json_string(queued, "prompt_id"))) {
		if (queued)
			begin(queued);
		outcome = follow_to_end(workflow, queued ? queued : await_queuing(next));
	}
	say("%s", outcome);
	return watch_exit_code(outcome);
}
