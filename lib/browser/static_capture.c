#include "browser/static_capture.h"

#include "base/file.h"
#include "base/text.h"
#include "browser/shot.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "run/status.h"
#include "run/step.h"

/* A workflow that this run leaves aside may be known to be broken, and an API one needs no editor. */
static enum severity
severity_of_failure(const struct planned_workflow *workflow)
{
	return workflow->selected && workflow->format == WORKFLOW_EDITOR ? SEVERITY_ERROR : SEVERITY_WARNING;
}

/* NULL, or a failure of ours. */
static char *
capture(struct step *step, const struct planned_workflow *workflow)
{
	json *shot = shot_take(workflow, NULL);
	const char *file = workflow->file, *error = json_string(shot, "error");

	if (fault_of(shot) == EXIT_TOOL)
		return strf("no screenshot of %s: %s", file, error);
	if (error) {
		finding_locate(finding_add(step->findings, severity_of_failure(workflow), "screenshot-failed",
		                           "no screenshot: %s", error),
		               file, 0);
	} else {
		json_set_string(json_get(step->facts, "screenshots"), workflow->name,
		                json_string(shot, "screenshot"));
		FINDING_EACH (finding, json_get(shot, "findings"))
			json_add(step->findings, json_share(finding.document));
	}
	json_free(shot);
	return NULL;
}

int
static_capture_run(void)
{
	step_need(LEVEL_REGISTRATION);
	struct step *step = step_begin(LEVEL_STATIC_CAPTURE);
	struct list names = plan_pictured();
	json *taken = json_set(step->facts, "screenshots", json_new_object());

	LIST_EACH (name, names)
		file_remove(run_path("screenshots/%s.png", name));
	if (!plan()->shots)
		return step_skip("--no-shots was given");
	if (!names.count)
		return step_skip("the pack has no readable workflow");
	/* After a browser has died, the remaining workflows get a new one. */
	const char *first_failure = NULL;
	LIST_EACH (name, names) {
		const char *failure = capture(step, plan_workflow(name));
		if (!first_failure)
			first_failure = failure;
	}
	if (first_failure)
		die(EXIT_TOOL, "%s", first_failure);
	if (!json_count(taken) && !findings_sum_up(step->findings))
		return step_skip(strf("the page could show no workflow: %s",
		                      finding_describe(finding_load(json_at(step->findings, 0)))));
	return step_finish();
}
