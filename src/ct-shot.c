/* ct-shot: take one screenshot of each workflow that has run, or of each before it runs. */
#include "base/file.h"
#include "browser/browser.h"
#include "browser/shot.h"
#include "browser/static_capture.h"
#include "run/finding.h"
#include "run/job.h"
#include "run/plan.h"
#include "run/rundir.h"

static bool before_running;

static const struct cli cli = {
    .name = "ct-shot",
    .operands = "[NAME...]",
    .summary = "Take one screenshot of each workflow that has a verdict: its outputs, or its failed node.",
    .max_operands = CLI_ANY,
    .options =
        (const struct cli_option[]){
            RUNDIR_OPTION,
            {0, "static", NULL, "the static_capture level: show every workflow as it was saved",
             .flag = &before_running},
            {0},
        },
};

/* It is an error to name a workflow that has no verdict, or to find none that has. */
static struct list
with_verdicts(const struct list *operands)
{
	struct list names = plan_selected_or(operands), judged = {0};

	LIST_EACH (name, names) {
		if (file_exists(job_path(name, "verdict.json")))
			list_add(&judged, name);
		else if (operands->count)
			die(EXIT_USAGE, "%s has no verdict; run ct-history first", name);
	}
	if (names.count && !judged.count)
		die(EXIT_USAGE, "no workflow in %s has a verdict; run ct-history first", rundir_name);
	return judged;
}

static void
shoot(const char *name)
{
	const struct planned_workflow *workflow = plan_workflow(name);
	const char *refusal = shot_is_possible(workflow) ? browser_start() : NULL;

	if (refusal)
		die(EXIT_TOOL, "%s", refusal);
	struct verdict verdict = verdict_of(name);
	json *record = shot_take(workflow, verdict.document ? &verdict : NULL);
	json_save(job_path(name, "shot.json"), record);
	FINDING_EACH (finding, json_get(record, "findings"))
		if (!summary_follows())
			warn("%s", finding_describe(finding));
	json_free(record);
	json_free(verdict.document);
}

int
main(int argc, char **argv)
{
	struct list operands = cli_parse(&cli, argc, argv);

	if (before_running && operands.count)
		die(EXIT_USAGE, "--static takes no names; narrow the run with ct-init -W");
	if (before_running)
		return static_capture_run();
	if (!plan()->shots)
		return EXIT_PASSED;
	struct list names = with_verdicts(&operands);
	rundir_retract_reports();
	LIST_EACH (name, names)
		job_withdraw(name, STAGE_PHOTOGRAPHED);
	LIST_EACH (name, names)
		shoot(name);
	return EXIT_PASSED;
}
