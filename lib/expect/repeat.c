#include "expect/repeat.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/text.h"
#include "comfy/follow.h"
#include "comfy/submit.h"
#include "expect/comparison.h"
#include "expect/exhibit.h"
#include "run/finding.h"
#include "run/job.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "verdict/hearing.h"
#include "verdict/recall.h"

#define QUESTION_SECONDS 10

/* A job within the workflow's own, so that the first run's files stay as they are. */
static const char *
open_job(const char *workflow, const char *folder)
{
	const char *job = strf("%s/%s", workflow, folder);

	file_remove(job_path(workflow, folder));
	for (const char *const *file = WORDS("prompt.json", "extra_data.json", "conversion.json"); *file;
	     file++)
		if (file_exists(job_path(workflow, *file)))
			file_copy(job_path(workflow, *file), job_path(job, *file));
	return job;
}

static json *
run_job(const char *job, json *queued, struct evidence *evidence)
{
	follow_begin(job, queued);
	follow_listen();
	submit_post(job, queued);
	submit_publish(job, queued);
	follow_to_end(queued);
	return hear_job(job, evidence);
}

/* Whether it failed, and the workflow with it. */
static bool
adopt_failure(json *verdict, const json *later, const char *when)
{
	if (same(json_string(later, "status"), "pass"))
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
	struct comparison how = {"first_run", rundir(), json_get(plan_workflow(name), "expect"),
	                         strf("jobs/%s/" JOB_COMPARED, second_job)};
	json *unchecked = json_new_array();

	JSON_EACH (record, compare_exhibits(&how, exhibits_of(name, verdict), exhibits_of(second_job, second),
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

static bool
has_no_cache(const char *url)
{
	if (!plan_is_attached())
		return false;
	const json *stats = http_json(http_get(url, "/system_stats", clock_now() + QUESTION_SECONDS));
	return json_includes(json_get(json_get(stats, "system"), "argv"), "--cache-none");
}

static void
probe_cache(json *verdict, const json *second_queued)
{
	struct evidence evidence;

	if (has_no_cache(json_string(second_queued, "url"))) {
		json_add_string(json_get(verdict, "unchecked"),
		                "nodes that defeat the cache, as the server has none");
		return;
	}
	const char *job = open_job(json_string(verdict, "name"), JOB_CACHED);
	if (adopt_failure(verdict, run_job(job, submit_prepare_again(second_queued), &evidence),
	                  "failed when queued with its results in the cache"))
		return;
	struct list culprits = recall_culprits(&evidence);
	LIST_EACH (id, culprits) {
		const char *type = evidence_node_type(&evidence, id);
		finding_add(json_get(verdict, "findings"), SEVERITY_WARNING, "defeats-cache",
		            "%s (node %s) ran again with nothing changed, and so does all that it feeds; see "
		            "whether its IS_CHANGED raises, or gives NaN or a new value each time",
		            type ? type : "a node", id);
	}
}

/* The forced run goes first: it fills the cache, whatever has used the server since the first. */
void
repeat_workflow(json *verdict)
{
	const char *job = open_job(json_string(verdict, "name"), JOB_SECOND);
	json *queued = submit_prepare(job);
	struct evidence evidence;
	const json *second = run_job(job, queued, &evidence);

	if (adopt_failure(verdict, second, "failed on a second run"))
		return;
	probe_cache(verdict, queued);
	compare_runs(verdict, job, second);
}
