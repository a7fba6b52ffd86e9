#include "expect/repeat.h"

#include "base/text.h"
#include "expect/comparison.h"
#include "expect/output.h"
#include "graph/links.h"
#include "job/gather.h"
#include "judge/cache_misses.h"
#include "run/finding.h"
#include "run/job.h"
#include "run/plan.h"
#include "run/rundir.h"

/* Whether it failed, and the workflow with it. */
static bool
adopt_failure(struct verdict *verdict, struct ending later, const char *when)
{
	if (later.status == STATUS_PASS)
		return false;
	verdict->ending = later;
	verdict->ending.error = strf("it passed once, but %s: %s", when, later.error);
	return true;
}

static void
compare_runs(struct verdict *verdict, const struct verdict *second)
{
	struct comparison how = {"first_run", rundir(), plan_workflow(verdict->name)->expect,
	                         strf("jobs/%s/" JOB_COMPARED, second->name)};
	json *unchecked = json_new_array();

	JSON_EACH (record, compare_outputs(&how, outputs_of(verdict), outputs_of(second), unchecked)) {
		if (!json_string(record, "mismatch"))
			continue;
		json_add(verdict->comparisons, json_share(record));
		finding_add(verdict->findings, SEVERITY_WARNING, "not-repeatable", "on a second run, %s",
		            json_string(record, "mismatch"));
	}
	json_unite(verdict->unchecked, unchecked);
}

static void
judge_cached_run(struct verdict *verdict)
{
	struct evidence evidence;

	if (adopt_failure(verdict, gather_verdict(strf("%s/" JOB_CACHED, verdict->name), &evidence).ending,
	                  "failed when queued with its results in the cache"))
		return;
	struct list culprits = cache_miss_origins(&evidence);
	LIST_EACH (id, culprits)
		finding_add(verdict->findings, SEVERITY_WARNING, "defeats-cache",
		            "%s (node %s) ran again with nothing changed, and so does all that it feeds; see "
		            "whether its IS_CHANGED raises, or gives NaN or a new value each time",
		            text_or(prompt_type(evidence.graph, id), "a node"), id);
}

void
repeat_judge(struct verdict *verdict, const json *repeated)
{
	const char *job = strf("%s/" JOB_SECOND, verdict->name);
	const json *runs = json_get(repeated, "runs");
	struct evidence evidence;

	if (!json_includes(runs, JOB_SECOND))
		return;
	struct verdict second = gather_verdict(job, &evidence);
	if (adopt_failure(verdict, second.ending, "failed on a second run"))
		return;
	if (json_includes(runs, JOB_CACHED))
		judge_cached_run(verdict);
	else
		json_add_string(verdict->unchecked, "nodes that defeat the cache, as the server has none");
	compare_runs(verdict, &second);
}
