/* ct-repeat: queue a workflow that succeeded twice more, and keep the evidence for ct-history. */
#include "base/clock.h"
#include "base/text.h"
#include "job/continuation.h"
#include "job/follow.h"
#include "job/gather.h"
#include "job/submit.h"
#include "run/job.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "run/verdict.h"

#define QUESTION_SECONDS 10

/* Also saves the job's history and outputs, before a later run can overwrite them. */
static bool
has_passed(const char *job)
{
	struct evidence evidence;

	return gather_verdict(job, &evidence).ending.status == STATUS_PASS;
}

/* A job within the workflow's own, so that the first run's files stay as they are. */
static const char *
open_job(const char *workflow, const char *folder)
{
	const char *job = strf("%s/%s", workflow, folder);

	job_withdraw(job, STAGE_PLANNED);
	job_copy_prompt(workflow, job);
	return job;
}

static bool
run_job(const char *job, json *queued)
{
	follow_begin(job, queued);
	follow_listen();
	submit_post(job, queued);
	submit_publish(job, queued);
	follow_to_end(job, queued);
	return has_passed(job);
}

static bool
has_cache(const char *url)
{
	if (!plan_is_attached())
		return true;
	const json *stats = http_json(http_get(url, "/system_stats", clock_now() + QUESTION_SECONDS));
	return !json_includes(json_get(json_get(stats, "system"), "argv"), "--cache-none");
}

/* The forced run goes first: it fills the cache, whatever has used the server since the first. */
static void
repeat(const char *workflow, json *runs)
{
	const char *second = open_job(workflow, JOB_SECOND);
	json *queued = submit_prepare(second);

	json_add_string(runs, JOB_SECOND);
	if (!run_job(second, queued) || !has_cache(json_string(queued, "url")))
		return;
	json_add_string(runs, JOB_CACHED);
	run_job(open_job(workflow, JOB_CACHED), submit_prepare_again(queued));
}

int
main(int argc, char **argv)
{
	const struct cli_option options[] = {RUNDIR_OPTION, {0}};
	struct list operands = cli_parse(
	    &(struct cli){"ct-repeat", "WORKFLOW",
	                  "Queue a workflow that succeeded again, with an empty cache and with a full one.",
	                  1, 1, options},
	    argc, argv);
	const char *workflow = plan_selected_or(&operands).items[0];
	json *repeated = json_new_object(), *runs = json_set(repeated, "runs", json_new_array());

	if (!plan()->repeat)
		die(EXIT_USAGE, "the plan does not ask for this; set repeat = true under [test.workflows]");
	if (json_load(job_path(workflow, "repeated.json")))
		return EXIT_PASSED;
	if (has_passed(workflow))
		repeat(workflow, runs);
	json_save(job_path(workflow, "repeated.json"), repeated);
	return EXIT_PASSED;
}
