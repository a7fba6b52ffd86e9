#include "gpu/result.h"

#include "base/file.h"
#include "base/text.h"
#include "judge/replays.h"
#include "judge/smoke_findings.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "smoke/result.h"

struct totals {
	struct smoke_verdict verdict; /* on the nodes that could not run on the CPU; it takes all findings */
	json *unproved;               /* names, by why */
	json *workflows, *in_workflows;
	size_t ran;
};

static void
take_workflow(struct totals *totals, const struct case_record *record, const struct replay_outcome *outcome)
{
	json *entry = json_set(totals->workflows, record->node, json_new_object());

	json_set_string(entry, "status", outcome->ran ? "pass" : outcome->is_unproved ? "skipped" : "fail");
	json_set_string(entry, "why", outcome->words);
	json_set(entry, "estimated_peak_bytes", NULL);
	if (outcome->ran)
		json_set_number(entry, "estimated_peak_bytes",
		                journal_first(record->facts, FACT_CARD).peak_bytes);
	if (outcome->ran && !record->ran_on_cpu)
		json_unite(totals->in_workflows, outcome->executed);
	FINDING_EACH (finding, outcome->findings) {
		if (smoke_finding_like(totals->verdict.findings, finding.document))
			continue;
		finding.source = plan_workflow(record->node)->file;
		finding.message = strf("in %s, %s", record->node, finding.message);
		finding.rerun = plan_rerun_command("-W", finding.source);
		finding_save(&finding);
		json_add(totals->verdict.findings, json_share(finding.document));
	}
}

static void
take_replay(struct totals *totals, struct case_record record)
{
	struct replay_outcome outcome = judge_replay(&record, &totals->verdict.pack);

	totals->ran += outcome.ran;
	if (outcome.is_unproved && !json_has(totals->unproved, outcome.words))
		json_set(totals->unproved, outcome.words, json_new_array());
	if (outcome.is_unproved && !json_includes(json_get(totals->unproved, outcome.words), record.node))
		json_add_string(json_get(totals->unproved, outcome.words), record.node);
	if (record.role == CASE_WORKFLOW) {
		take_workflow(totals, &record, &outcome);
		return;
	}
	record.node = text_or(outcome.node, record.node);
	JSON_EACH (finding, outcome.findings)
		smoke_verdict_keep(&totals->verdict, json_share(finding), &record);
}

/* Where the whole run is on the simulated GPU, other levels have met the same. */
static json *
without_reported(const json *findings)
{
	json *reported = json_extend(json_new_array(), step_load(LEVEL_SMOKE).findings),
	     *rest = json_new_array();

	JSON_EACH (finding, findings)
		if (!finding_of_same_cause(reported, finding))
			json_add(rest, json_share(finding));
	return rest;
}

static void
tell_of_need(struct step *step)
{
	struct list nodes = json_strings(json_get(step->facts, "executed_nodes"));

	if (nodes.count)
		finding_add(step->findings, SEVERITY_WARNING, "needs-gpu",
		            "%s need%s a GPU, and ran only on the simulated one", list_abridge(&nodes),
		            nodes.count > 1 ? "" : "s");
}

static void
state_facts(const struct totals *totals, json *facts)
{
	json *executed = json_get(facts, "executed_nodes");
	const json *smoked = json_get(step_load(LEVEL_SMOKE).facts, "executed_nodes");

	JSON_EACH (node, totals->in_workflows)
		if (!json_includes(smoked, json_as_string(node)) &&
		    !json_includes(executed, json_as_string(node)))
			json_add(executed, json_share(node));
	json_set(facts, "executed_in_workflows", totals->in_workflows);
	json_set(facts, "workflows", totals->workflows);
	JSON_EACH_KEY (why, array, totals->unproved) {
		struct list names = json_strings(array);
		json_add_string(json_get(facts, "unchecked"),
		                strf("%s on the simulated GPU: it %s", list_abridge(&names), why));
	}
}

int
gpu_result_publish(struct step *step)
{
	struct case_reader reader = {0};

	if (!file_read(run_path(GPU_CASE_FILE), CASE_FILE_MAX_BYTES, &reader.text))
		die(EXIT_TOOL, "cannot read %s/" GPU_CASE_FILE ":", rundir_name);
	struct totals totals = {judge_smoke(&reader), json_new_object(), json_new_object(), json_new_array(),
	                        0};
	reader.offset = reader.line_number = 0;
	for (struct case_line line = {0}; !reader.error && case_file_next(&reader, &line);)
		if (line.smoke_case.role >= CASE_REPLAY)
			take_replay(&totals, line.smoke_case);
	if (reader.error)
		die(EXIT_TOOL, "%s/" GPU_CASE_FILE " is damaged: %s", rundir_name, reader.error);
	step->findings = totals.verdict.findings = without_reported(totals.verdict.findings);
	smoke_result_save_workflows(&totals.verdict, levels[LEVEL_GPU].name);
	smoke_result_describe_nodes(&totals.verdict, step->facts, false);
	state_facts(&totals, step->facts);
	tell_of_need(step);
	if (!totals.ran && !json_count(json_get(step->facts, "executed_nodes")) &&
	    !json_count(step->findings))
		return step_skip("nothing could run on the simulated GPU");
	return step_finish();
}
