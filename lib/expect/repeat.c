#include "expect/repeat.h"

#include "base/text.h"
#include "expect/comparison.h"
#include "expect/output.h"
#include "job/gather.h"
#include "judge/cache_misses.h"
#include "run/finding.h"
#include "run/job.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "run/verdict.h"

/* Whether it failed, and the workflow with it. */
static bool
adopt_failure(json *verdict, const json *later, const char *when)
{
	if (verdict_has_passed(later))
		return false;
	JSON_EACH_KEY (field, value, json_get(verdict, "observed"))
		json_carry(verdict, later, field);
	json_set_string(verdict, "error",
	                strf("it passed once, but %s: %s", when, json_string(later, "error")));
	return true;
}

static void
compare_runs(json *verdict, const char *second_job, const json *second)
{
	const char *name = json_string(verdict, "name");
	struct comparison how = {"first_run", rundir(), plan_workflow(name)->expect,
	                         strf("jobs/%s/" JOB_COMPARED, second_job)};
	json *unchecked = json_new_array();

	JSON_EACH (record, compare_outputs(&how, outputs_of(name, verdict), outputs_of(second_job, second),
	                                   unchecked)) {
		if (!json_string(record, "mismatch"))
			continue;
		json_add(json_get(verdict, "comparisons"), json_share(record));
		finding_add(json_get(verdict, "findings"), SEVERITY_WARNING, "not-repeatable",
		            "on a second run, %s", json_string(record, "mismatch"));
	}
	JSON_EACH (check, unchecked)
		if (!json_includes(json_get(verdict, "unchecked"), json_as_string(check)))
			json_add(json_get(verdict, "unchecked"), json_share(check));
}

static void
judge_cached_run(json *verdict)
{
	struct evidence evidence;

	if (adopt_failure(verdict,
	                  gather_verdict(strf("%s/" JOB_CACHED, json_string(verdict, "name")), &evidence),
	                  "failed when queued with its results in the cache"))
		return;
	struct list culprits = cache_miss_origins(&evidence);
	LIST_EACH (id, culprits) {
		const char *type = evidence_node_type(&evidence, id);
		finding_add(json_get(verdict, "findings"), SEVERITY_WARNING, "defeats-cache",
		            "%s (node %s) ran again with nothing changed, and so does all that it feeds; see "
		            "whether its IS_CHANGED raises, or gives NaN or a new value each time",
		            type ? type : "a node", id);
	}
}

void
repeat_judge(json *verdict, const json *repeated)
{
	const char *job = strf("%s/" JOB_SECOND, json_string(verdict, "name"));
	const json *runs = json_get(repeated, "runs");
	struct evidence evidence;

	if (!json_includes(runs, JOB_SECOND))
		return;
	const json *second = gather_verdict(job, &evidence);
	if (adopt_failure(verdict, second, "failed on a second run"))
		return;
	if (json_includes(runs, JOB_CACHED))
		judge_cached_run(verdict);
	else
		json_add_string(json_get(verdict, "unchecked"),
		                "nodes that defeat the cache, as the server has none");
	compare_runs(verdict, job, second);
}
