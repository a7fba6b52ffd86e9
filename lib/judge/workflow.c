#include "judge/workflow.h"

#include "judge/calls.h"
#include "judge/failure_rules.h"
#include "judge/hooks.h"
#include "judge/missing_files.h"
#include "judge/package_changes.h"
#include "judge/stand_ins.h"
#include "run/finding.h"
#include "run/job.h"

static void
warn_about_pass(struct verdict_draft *draft)
{
	struct list outputs = json_strings(verdict_draft_outputs(draft)),
	            stopped = verdict_draft_blocked_outputs(draft);

	LIST_EACH (id, stopped)
		finding_add(draft->verdict.findings, SEVERITY_WARNING, "blocked-output",
		            "the output %s did not run: an ExecutionBlocker stopped it",
		            verdict_draft_label(draft, id));
	STATE_EACH (node, draft->states)
		if (node_returned_bare(node))
			finding_add(
			    draft->verdict.findings, SEVERITY_WARNING, "bare-result",
			    "%s returned a %s and not a tuple, so a node that is linked to it would get "
			    "only a part; write return (value,)",
			    verdict_draft_label(draft, node->id), node->counts.container);
		else if (node->phase == NODE_RAN && node_returned_short(node))
			finding_add(draft->verdict.findings, SEVERITY_WARNING, "short-return",
			            "%s returned %ld of its %ld outputs",
			            verdict_draft_label(draft, node->id), node->counts.returned,
			            node->counts.declared);
	const json *unfit = journal_first(draft->evidence->witness, FACT_BEGIN).unfit;
	if (evidence_is_witnessed(draft->evidence) && !hooks_miss_blocks(unfit))
		return;
	JSON_EACH (hook, unfit)
		json_add_string(draft->verdict.unchecked, hook_describe_loss(json_as_string(hook)));
	if (!hooks_miss_blocks(unfit))
		json_add_string(
		    draft->verdict.unchecked,
		    "blocked outputs, short returns and a dead worker, which only the witness can see");
	LIST_EACH (id, outputs)
		if (!json_has(json_get(draft->evidence->history, "outputs"), id))
			finding_add(draft->verdict.findings, SEVERITY_WARNING, "unwitnessed-output",
			            "the output %s left no result; without the witness, ct cannot tell "
			            "whether it was blocked",
			            verdict_draft_label(draft, id));
}

static void
warn_about_calls(struct verdict_draft *draft)
{
	json *found = json_new_array();

	STATE_EACH (node, draft->states) {
		if (!json_includes(draft->evidence->pack_nodes, node->type))
			continue;
		judge_results(draft, node->id, verdict_draft_label(draft, node->id), found);
		judge_call(draft, node->id, verdict_draft_label(draft, node->id), found);
	}
	JSON_EACH (finding, found)
		if (!finding_of_same_cause(draft->verdict.findings, finding) &&
		    !finding_of_same_cause(draft->evidence->reported, finding))
			json_add(draft->verdict.findings, json_share(finding));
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
	if (evidence->witness.count)
		json_add_string(sources, "witness");
	return sources;
}

static json *
list_nodes(const struct verdict_draft *draft)
{
	static const char *const names[] = {
	    [NODE_RUNNING] = "failed",  [NODE_WAITING] = "failed", [NODE_RAN] = "ran",
	    [NODE_BLOCKED] = "blocked", [NODE_REUSED] = "reused",  [NODE_FAILED] = "failed",
	};
	json *nodes = json_new_array();

	STATE_EACH (node, draft->states) {
		json *entry = json_add(nodes, json_new_object());
		double seconds = node->seconds;
		if (node->phase == NODE_RUNNING)
			seconds += json_number(draft->evidence->watched, "ended_at") - node->entered;
		json_set_string(entry, "id", node->id);
		json_set_string(entry, "type", node->type);
		json_set_number(entry, "seconds", seconds > 0 ? seconds : 0);
		json_set_string(entry, "state", names[node->phase]);
		if (node_may_have_hooks(node) && !evidence_first_event(draft->evidence, "execution_success"))
			json_set_flag(entry, "hooks_unproved", true);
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
list_needs(const struct evidence *evidence)
{
	const json *needs = json_get(evidence->supply, "needs");

	/* ct-supply could not ask a server that has no witness. */
	return json_count(needs) ? json_extend(json_new_array(), needs)
	                         : missing_files(json_get(evidence->queued, "reply"), evidence->graph, NULL);
}

static json *
list_cuts(const struct evidence *evidence)
{
	json *cuts = json_extend(json_new_array(), json_get(evidence->supply, "cuts"));

	JOURNAL_EACH (fact, evidence->witness)
		if (fact->kind == FACT_CUT && fact->what && !json_includes(cuts, fact->what))
			json_add_string(cuts, fact->what);
	return cuts;
}

static struct verdict_draft
open_draft(const struct evidence *evidence)
{
	struct verdict_draft draft = {.evidence = evidence, .states = node_states_final(evidence)};

	draft.verdict = (struct verdict){
	    .evidence = list_sources(evidence),
	    .findings = json_extend(json_new_array(), json_get(evidence->queued, "findings")),
	    .unchecked = json_new_array(),
	    .duration_seconds = duration(evidence),
	    .prompt_id = json_string(evidence->queued, "prompt_id"),
	    .nodes = list_nodes(&draft),
	    .resources = json_get(evidence->watched, "resources"),
	    .needs = list_needs(evidence),
	    .cuts = list_cuts(evidence),
	    .stand_ins = json_extend(json_new_array(), json_get(evidence->supply, "stand_ins")),
	};
	json_extend(draft.verdict.findings, json_get(evidence->watched, "findings"));
	judge_late_installs(evidence->witness, draft.verdict.findings);
	if (json_string(evidence->queued, "revived"))
		finding_add(draft.verdict.findings, SEVERITY_WARNING, "server-revived",
		            "the server had to be restarted before this workflow (%s); an earlier one may be "
		            "the cause",
		            json_string(evidence->queued, "revived"));
	return draft;
}

struct verdict
judge_workflow(const struct evidence *evidence)
{
	struct verdict_draft draft = open_draft(evidence);
	bool is_posted = !queued_was_skipped(evidence->queued);
	bool failed = is_posted && failure_rules_apply(&draft);

	draft.verdict.ending.status = failed ? STATUS_FAIL : STATUS_PASS;
	if (is_posted && !failed) {
		warn_about_pass(&draft);
		warn_about_calls(&draft);
	}
	weigh_stand_ins(&draft);
	return draft.verdict;
}

/* A part may leave its outputs for a later one to run. */
static bool
went_wrong(const struct verdict *part, bool is_last)
{
	return !verdict_has_passed(part) && (is_last || part->ending.reason != REASON_BLOCKED);
}

static void
raise_peaks(struct verdict *verdict, const struct verdict *part)
{
	for (const char *const *memory = WORDS("ram", "vram"); *memory; memory++) {
		json *ours = json_get(verdict->resources, *memory),
		     *theirs = json_get(part->resources, *memory);
		if (ours && json_number(theirs, "peak") > json_number(ours, "peak"))
			json_carry(ours, theirs, "peak");
	}
}

void
judge_parts(struct verdict *verdict, const struct verdict *parts, size_t count)
{
	bool is_decided = went_wrong(verdict, false);

	verdict->parts = count ? json_new_array() : NULL;
	for (const struct verdict *part = parts; part < parts + count; part++) {
		json *entry = json_add(verdict->parts, json_new_object());
		json_set_string(entry, "name", part->name);
		json_set_string(entry, "prompt_id", part->prompt_id);
		if (!is_decided)
			verdict->ending = part->ending;
		if (!is_decided && part->ending.error)
			verdict->ending.error = strf("in part %zu, which the workflow queued itself: %s",
			                             json_count(verdict->parts) + 1, part->ending.error);
		is_decided |= went_wrong(part, part + 1 == parts + count);
		json_extend(verdict->outputs, part->outputs);
		json_extend(verdict->nodes, part->nodes);
		json_unite(verdict->findings, part->findings);
		json_unite(verdict->unchecked, part->unchecked);
		json_unite(verdict->needs, part->needs);
		json_unite(verdict->cuts, part->cuts);
		verdict->duration_seconds += part->duration_seconds;
		raise_peaks(verdict, part);
	}
}
