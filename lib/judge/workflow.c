#include "judge/workflow.h"

#include "base/text.h"
#include "judge/failure_rules.h"
#include "judge/hooks.h"
#include "judge/missing_files.h"
#include "judge/node_states.h"
#include "judge/package_changes.h"
#include "judge/stand_ins.h"
#include "run/finding.h"
#include "run/job.h"

static void
warn_about_pass(struct trial *trial)
{
	struct list outputs = json_strings(trial_outputs(trial)), stopped = trial_blocked_outputs(trial);

	LIST_EACH (id, stopped)
		finding_add(trial->findings, SEVERITY_WARNING, "blocked-output",
		            "the output %s did not run: an ExecutionBlocker stopped it",
		            trial_label(trial, id));
	JSON_EACH_KEY (id, node, trial->course)
		if (course_returned_bare(node))
			finding_add(
			    trial->findings, SEVERITY_WARNING, "bare-result",
			    "%s returned a %s and not a tuple, so a node that is linked to it would get "
			    "only a part; write return (value,)",
			    trial_label(trial, id), json_string(node, "container"));
		else if (same(json_string(node, "state"), "ran") && json_has(node, "returned") &&
		         json_number(node, "returned") < json_number(node, "declared"))
			finding_add(trial->findings, SEVERITY_WARNING, "short-return",
			            "%s returned %.0f of its %.0f outputs", trial_label(trial, id),
			            json_number(node, "returned"), json_number(node, "declared"));
	const json *unfit = json_get(evidence_fact(trial->evidence, "begin"), "unfit");
	if (evidence_is_witnessed(trial->evidence) && !hooks_miss_blocks(unfit))
		return;
	JSON_EACH (hook, unfit)
		json_add_string(json_get(trial->verdict, "unchecked"),
		                hook_describe_loss(json_as_string(hook)));
	if (!hooks_miss_blocks(unfit))
		json_add_string(
		    json_get(trial->verdict, "unchecked"),
		    "blocked outputs, short returns and a dead worker, which only the witness can see");
	LIST_EACH (id, outputs)
		if (!json_has(json_get(trial->evidence->history, "outputs"), id))
			finding_add(trial->findings, SEVERITY_WARNING, "unwitnessed-output",
			            "the output %s left no result; without the witness, ct cannot tell "
			            "whether it was blocked",
			            trial_label(trial, id));
}

static json *
list_sources(const struct evidence *evidence)
{
	json *sources = json_new_array();

	if (json_has(json_get(evidence->queued, "reply"), "error"))
		json_add_string(sources, "refusal");
	if (json_count(evidence->events))
		json_add_string(sources, "socket");
	if (evidence->history)
		json_add_string(sources, "history");
	if (json_count(evidence->witness))
		json_add_string(sources, "witness");
	return sources;
}

static json *
list_nodes(const struct trial *trial)
{
	json *nodes = json_new_array();

	JSON_EACH_KEY (id, node, trial->course) {
		json *entry = json_add(nodes, json_new_object());
		const char *state = json_string(node, "state");
		double seconds = json_number(node, "seconds");
		if (same(state, "running"))
			seconds +=
			    json_number(trial->evidence->watched, "ended_at") - json_number(node, "entered");
		json_carry(entry, node, "id");
		json_carry(entry, node, "type");
		json_set_number(entry, "seconds", seconds > 0 ? seconds : 0);
		json_set_string(entry, "state",
		                same(state, "running") || same(state, "waiting") ? "failed" : state);
	}
	return nodes;
}

static double
duration(const struct evidence *evidence)
{
	double running = evidence_history_seconds(evidence),
	       posting = json_number(evidence->queued, "post_seconds");

	if (running >= 0)
		return posting + running;
	if (!queued_was_accepted(evidence->queued))
		return posting;
	return json_number(evidence->watched, "ended_at") - json_number(evidence->queued, "posted_at");
}

static json *
copy_of(const json *array)
{
	json *copy = json_new_array();

	JSON_EACH (item, array)
		json_add(copy, json_share(item));
	return copy;
}

static void
note_supply(struct trial *trial)
{
	const struct evidence *evidence = trial->evidence;
	json *needs = json_set(trial->verdict, "needs", copy_of(json_get(evidence->supply, "needs")));
	json *cuts = json_set(trial->verdict, "cuts", json_new_array());

	json_set(trial->verdict, "stand_ins", copy_of(json_get(evidence->supply, "stand_ins")));
	/* ct-supply could not ask a server that has no witness. */
	if (!json_count(needs))
		json_set(trial->verdict, "needs",
		         missing_files(json_get(evidence->queued, "reply"), evidence->graph, NULL));
	JSON_EACH (fact, evidence->witness)
		if (same(json_string(fact, "fact"), "cut") && json_string(fact, "what") &&
		    !json_includes(cuts, json_string(fact, "what")))
			json_add_string(cuts, json_string(fact, "what"));
}

static struct trial
open_trial(const struct evidence *evidence)
{
	static const char *const fields[] = {"name",      "status",  "fault",     "reason",
	                                     "error",     "node_id", "node_type", "exception_type",
	                                     "traceback", "file",    "line"};
	struct trial trial = {evidence, course_whole(evidence), json_new_object(), json_new_array()};

	for (size_t i = 0; i < COUNT(fields); i++)
		json_set(trial.verdict, fields[i], NULL);
	json_set(trial.verdict, "evidence", list_sources(evidence));
	json_set(trial.verdict, "findings", trial.findings);
	json_set(trial.verdict, "unchecked", json_new_array());
	json_set_number(trial.verdict, "duration_seconds", duration(evidence));
	json_carry(trial.verdict, evidence->queued, "prompt_id");
	json_set(trial.verdict, "nodes", list_nodes(&trial));
	json_carry(trial.verdict, evidence->watched, "resources");
	JSON_EACH (finding, json_get(evidence->queued, "findings"))
		json_add(trial.findings, json_share(finding));
	JSON_EACH (finding, json_get(evidence->watched, "findings"))
		json_add(trial.findings, json_share(finding));
	note_supply(&trial);
	judge_late_installs(evidence->witness, trial.findings);
	if (json_string(evidence->queued, "revived"))
		finding_add(trial.findings, SEVERITY_WARNING, "server-revived",
		            "the server had to be restarted before this workflow (%s); an earlier one may be "
		            "the cause",
		            json_string(evidence->queued, "revived"));
	return trial;
}

json *
judge_workflow(const struct evidence *evidence)
{
	struct trial trial = open_trial(evidence);
	bool is_posted = !queued_was_skipped(evidence->queued);
	bool failed = is_posted && grounds_find(&trial);

	json_set_string(trial.verdict, "status", failed ? "fail" : "pass");
	if (is_posted && !failed)
		warn_about_pass(&trial);
	weigh_stand_ins(&trial);
	return trial.verdict;
}
