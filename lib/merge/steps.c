#include "merge/steps.h"

#include "base/text.h"
#include "report/outcome.h"
#include "run/step.h"

/* A step that is torn or contradicts itself becomes a failure of ours, which no other shard can outvote. */
static json *
load_step(const struct shard_run *shard, enum level level)
{
	const char *file = strf("steps/%s.json", levels[level].name);

	if (!list_has(&shard->files, file))
		return NULL;
	json *step = shard_load(shard, file);
	if (same(json_string(step, "name"), levels[level].name) &&
	    (has_status(step, STATUS_FAIL) ||
	     (is_faultless(step) && (has_status(step, STATUS_PASS) || has_status(step, STATUS_SKIPPED)))))
		return step;
	const char *error = strf("%s/%s is damaged; run that shard again", shard->name, file);
	return step_save(level, (struct step_result){STATUS_FAIL, EXIT_TOOL, .error = error});
}

static int
severity(const json *step)
{
	if (has_status(step, STATUS_FAIL))
		return 1 + (int)fault_of_failed(step);
	return has_status(step, STATUS_PASS);
}

/* Shards that failed alike say so once, and errors that only sum up findings are summed up anew. */
static const char *
joint_error(const json *steps, const json *findings)
{
	struct list errors = {0};

	JSON_EACH (step, steps) {
		const char *error = json_string(step, "error");
		if (!has_status(step, STATUS_FAIL) || !error)
			continue;
		if (same(error, findings_sum_up(json_get(step, "findings"))))
			error = findings_sum_up(findings);
		if (!list_has(&errors, error))
			list_add(&errors, error);
	}
	return list_join(&errors, "\n");
}

/* The shards divide the nodes, and several may meet one cause. */
static json *
without_repeated_causes(const json *findings)
{
	json *kept = json_new_array();

	FINDING_EACH (finding, findings) {
		json *first = finding.nodes ? finding_of_same_cause(kept, finding.document) : NULL;
		if (first)
			json_unite(finding_load(first).nodes, finding.nodes);
		else
			json_add(kept, json_share(finding.document));
	}
	return kept;
}

/* Findings that the shards do not all have are about workflows, which one run takes in order of path. */
static json *
joint_findings(const json *steps)
{
	json *united = json_new_array(), *ordered = json_new_array();
	struct list files = {0};

	JSON_EACH (step, steps)
		json_unite(united, json_get(step, "findings"));
	if (json_object_equal(united, json_get(json_at(steps, 0), "findings")))
		return united;
	FINDING_EACH (finding, united)
		if (!list_has(&files, text_or(finding.file, "")))
			list_add(&files, text_or(finding.file, ""));
	list_sort(&files);
	LIST_EACH (file, files)
		FINDING_EACH (finding, united)
			if (same(text_or(finding.file, ""), file))
				json_add(ordered, json_share(finding.document));
	return without_repeated_causes(ordered);
}

/* The shards divide workflows and made-up cases, and repeat most other work. */
static double
joint_seconds(const json *steps, enum level level)
{
	double sum = 0, longest = 0;

	JSON_EACH (step, steps) {
		double seconds = json_number(step, "duration_seconds");
		sum += seconds;
		longest = seconds > longest ? seconds : longest;
	}
	return levels[level].each_workflow || levels[level].makes_up_cases ? sum : longest;
}

json *
steps_join(struct shard_runs shards, enum level level)
{
	json *steps = json_new_array(), *worst = NULL;

	SHARD_EACH (shard, shards) {
		json *step = load_step(shard, level);
		if (step)
			json_add(steps, step);
		if (step && (!worst || severity(step) > severity(worst)))
			worst = step;
	}
	bool failed = has_status(worst, STATUS_FAIL);
	if (!failed && json_count(steps) < shards.count)
		return NULL;

	struct step_result joint = step_read(worst);
	joint.findings = joint_findings(steps);
	if (failed)
		joint.error = joint_error(steps, joint.findings);
	joint.seconds = joint_seconds(steps, level);
	joint.facts = json_copy(joint.facts);
	JSON_EACH (step, steps)
		if (step != worst)
			json_unite(joint.facts, step_read(step).facts);
	return step_save(level, joint);
}
