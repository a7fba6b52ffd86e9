#include "judge/workflow.h"

#include "base/text.h"
#include "judge/calls.h"
#include "judge/failure_rules.h"
#include "judge/hooks.h"
#include "judge/missing_files.h"
#include "judge/node_states.h"
#include "judge/package_changes.h"
#include "judge/stand_ins.h"
#include "run/finding.h"
#include "run/job.h"
#include "run/verdict.h"

static void
warn_about_pass(struct verdict_draft *draft)
{
	struct list outputs = json_strings(verdict_draft_outputs(draft)),
	            stopped = verdict_draft_blocked_outputs(draft);

	LIST_EACH (id, stopped)
		finding_add(draft->findings, SEVERITY_WARNING, "blocked-output",
		            "the output %s did not run: an ExecutionBlocker stopped it",
		            verdict_draft_label(draft, id));
	JSON_EACH_KEY (id, node, draft->states)
		if (node_returned_bare(node))
			finding_add(
			    draft->findings, SEVERITY_WARNING, "bare-result",
			    "%s returned a %s and not a tuple, so a node that is linked to it would get "
			    "only a part; write return (value,)",
			    verdict_draft_label(draft, id), json_string(node, "container"));
		else if (same(json_string(node, "state"), "ran") && node_returned_short(node))
			finding_add(draft->findings, SEVERITY_WARNING, "short-return",
			            "%s returned %.0f of its %.0f outputs", verdict_draft_label(draft, id),
			            json_number(node, "returned"), json_number(node, "declared"));
	const json *unfit = json_get(evidence_fact(draft->evidence, "begin"), "unfit");
	if (evidence_is_witnessed(draft->evidence) && !hooks_miss_blocks(unfit))
		return;
	JSON_EACH (hook, unfit)
		json_add_string(json_get(draft->verdict, "unchecked"),
		                hook_describe_loss(json_as_string(hook)));
	if (!hooks_miss_blocks(unfit))
		json_add_string(
		    json_get(draft->verdict, "unchecked"),
		    "blocked outputs, short returns and a dead worker, which only the witness can see");
	LIST_EACH (id, outputs)
		if (!json_has(json_get(draft->evidence->history, "outputs"), id))
			finding_add(draft->findings, SEVERITY_WARNING, "unwitnessed-output",
			            "the output %s left no result; without the witness, ct cannot tell "
			            "whether it was blocked",
			            verdict_draft_label(draft, id));
}

static void
warn_about_calls(struct verdict_draft *draft)
{
	json *found = json_new_array();

	JSON_EACH_KEY (id, node, draft->states)
		if (json_includes(draft->evidence->pack_nodes, json_string(node, "type")))
			judge_call(draft, id, verdict_draft_label(draft, id), found);
	JSON_EACH (finding, found)
		if (!finding_of_same_cause(draft->findings, finding) &&
		    !finding_of_same_cause(draft->evidence->reported, finding))
			json_add(draft->findings, json_share(finding));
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
list_nodes(const struct verdict_draft *draft)
{
	json *nodes = json_new_array();

	JSON_EACH_KEY (id, node, draft->states) {
		json *entry = json_add(nodes, json_new_object());
		const char *state = json_string(node, "state");
		double seconds = json_number(node, "seconds");
		if (same(state, "running"))
			seconds +=
			    json_number(draft->evidence->watched, "ended_at") - json_number(node, "entered");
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
note_supply(struct verdict_draft *draft)
{
	const struct evidence *evidence = draft->evidence;
	json *needs = json_set(draft->verdict, "needs", copy_of(json_get(evidence->supply, "needs")));
	json *cuts = json_set(draft->verdict, "cuts", json_new_array());

	json_set(draft->verdict, "stand_ins", copy_of(json_get(evidence->supply, "stand_ins")));
	/* ct-supply could not ask a server that has no witness. */
	if (!json_count(needs))
		json_set(draft->verdict, "needs",
		         missing_files(json_get(evidence->queued, "reply"), evidence->graph, NULL));
	JSON_EACH (fact, evidence->witness)
		if (same(json_string(fact, "fact"), "cut") && json_string(fact, "what") &&
		    !json_includes(cuts, json_string(fact, "what")))
			json_add_string(cuts, json_string(fact, "what"));
}

static struct verdict_draft
open_draft(const struct evidence *evidence)
{
	struct verdict_draft draft = {evidence, node_states_final(evidence), json_new_object(),
	                              json_new_array()};

	json_set(draft.verdict, "name", NULL);
	ending_save(draft.verdict, (struct ending){0});
	json_set(draft.verdict, "evidence", list_sources(evidence));
	json_set(draft.verdict, "findings", draft.findings);
	json_set(draft.verdict, "unchecked", json_new_array());
	json_set_number(draft.verdict, "duration_seconds", duration(evidence));
	json_carry(draft.verdict, evidence->queued, "prompt_id");
	json_set(draft.verdict, "nodes", list_nodes(&draft));
	json_carry(draft.verdict, evidence->watched, "resources");
	JSON_EACH (finding, json_get(evidence->queued, "findings"))
		json_add(draft.findings, json_share(finding));
	JSON_EACH (finding, json_get(evidence->watched, "findings"))
		json_add(draft.findings, json_share(finding));
	note_supply(&draft);
	judge_late_installs(evidence->witness, draft.findings);
	if (json_string(evidence->queued, "revived"))
		finding_add(draft.findings, SEVERITY_WARNING, "server-revived",
		            "the server had to be restarted before this workflow (%s); an earlier one may be "
		            "the cause",
		            json_string(evidence->queued, "revived"));
	return draft;
}

json *
judge_workflow(const struct evidence *evidence)
{
	struct verdict_draft draft = open_draft(evidence);
	bool is_posted = !queued_was_skipped(evidence->queued);
	bool failed = is_posted && failure_rules_apply(&draft);

	json_set_string(draft.verdict, "status", status_name(failed ? STATUS_FAIL : STATUS_PASS));
	if (is_posted && !failed) {
		warn_about_pass(&draft);
		warn_about_calls(&draft);
	}
	weigh_stand_ins(&draft);
	return draft.verdict;
}
