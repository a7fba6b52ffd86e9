#include "base/clock.h"
#include "comfy/submit.h"
#include "run/job.h"
#include "run/mailbox.h"
#include "run/plan.h"
#include "run/rundir.h"

#define LISTEN_SECONDS 10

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
	const struct cli_option options[] = {RUNDIR_OPTION, {0}};
	struct list operands =
	    cli_parse(&(struct cli){"ct-queue", "WORKFLOW",
	                            "Queue a workflow on a live server with an empty cache.", 1, 1, options},
	              argc, argv);
	const char *workflow = plan_selected_or(&operands).items[0];
	json *queued = submit_prepare(workflow);

	alert_watcher(workflow, queued);
	if (!json_has(queued, "unsent"))
		submit_post(workflow, queued);
	int code = submit_publish(workflow, queued);
	if (code == EXIT_PASSED)
		say("%s", json_string(queued, "prompt_id"));
	else
		say("%s was not accepted as it is; ct-watch and ct-history will say why", workflow);
	return code;
}
