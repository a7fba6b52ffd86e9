#include "base/clock.h"
#include "job/submit.h"
#include "run/job.h"
#include "run/mailbox.h"
#include "run/plan.h"
#include "run/rundir.h"

#define LISTEN_SECONDS 10
#define WATCHER_START_SECONDS 30

static void
await_watcher(const char *workflow)
{
	for (double deadline = clock_now() + WATCHER_START_SECONDS; !mailbox_owner(WATCHER);
	     clock_pause(0.001))
		if (clock_now() > deadline)
			die(EXIT_TOOL, "no ct-watch waited for %s within %d s, so it was not queued",
			    workflow, WATCHER_START_SECONDS);
}

/* A watcher that is already waiting opens its socket now, so that it misses no event. */
static void
alert_watcher(const char *workflow, json *queued)
{
	json *request = mailbox_request("listen");

	json_set_string(request, "workflow", workflow);
	json_set(request, "queued", json_share(queued));
	mailbox_ask(WATCHER, request, clock_now() + LISTEN_SECONDS);
}

int
main(int argc, char **argv)
{
	bool watched = false;
	const struct cli_option options[] = {
	    RUNDIR_OPTION,
	    {0, "watched", NULL, "post only once a ct-watch is waiting", .flag = &watched},
	    {0},
	};
	struct list operands =
	    cli_parse(&(struct cli){"ct-queue", "WORKFLOW",
	                            "Queue a workflow on a live server with an empty cache.", 1, 1, options},
	              argc, argv);
	const char *workflow = plan_selected_or(&operands).items[0];
	json *queued = submit_prepare(workflow);

	if (watched)
		await_watcher(workflow);
	alert_watcher(workflow, queued);
	if (!json_has(queued, "unsent"))
		submit_post(workflow, queued);
	int code = submit_publish(workflow, queued);
	if (queued_was_skipped(queued))
		say("%s cannot run here; ct-watch and ct-history will say what it needs", workflow);
	else if (code == EXIT_PASSED)
		say("%s", json_string(queued, "prompt_id"));
	else
		say("%s was not accepted as it is; ct-watch and ct-history will say why", workflow);
	return code;
}
