#include "judge/replays.h"

#include "base/text.h"
#include "graph/links.h"
#include "judge/calls.h"
#include "judge/card_faults.h"
#include "judge/case_judging.h"
#include "run/finding.h"

/* The pack's node that failed; else the one that the case is for, or the last before it in a workflow. */
static const char *
blamed_node(const struct judging *judging, const json *failure)
{
	const char *failed = json_string_or(failure, "node_id", ""), *blamed = judging->record->node_id;
	const json *upstream = prompt_upstream_of(judging->record->prompt, failed);

	if (json_includes(judging->pack->nodes, json_string(failure, "node_type")))
		return failed;
	STATE_EACH (node, judging->draft.states)
		if (!judging->record->node_id && json_has(upstream, node->id) &&
		    json_includes(judging->pack->nodes, node->type))
			blamed = node->id;
	return blamed;
}

/* It has no rule if the failure is no finding. */
static struct finding
finding_for(const struct judging *judging, struct cause cause, const json *failure)
{
	const struct case_record *record = judging->record;
	const char *id = json_string_or(failure, "node_id", "");

	if (cause.kind == CAUSE_NEED || (!cause.in_pack && !case_pack_nodes_up_to(judging, id)))
		return (struct finding){0};
	if (cause.topic == TOPIC_DEVICES && record->role == CASE_REPLAY &&
	    was_given_pictures_on_card(judging->draft.evidence, id))
		return (struct finding){"picture-from-gpu", .severity = SEVERITY_WARNING};
	if (record->has_pictures_on_card)
		return (struct finding){0};
	if (card_fault_rule(cause.topic))
		return (struct finding){card_fault_rule(cause.topic),
		                        .severity = card_fault_is_doubtful(record->facts, cause)
		                                        ? SEVERITY_WARNING
		                                        : SEVERITY_ERROR};
	if (cause.kind == CAUSE_DEFECT && cause.in_pack)
		return (struct finding){"node-broken", .severity = SEVERITY_ERROR};
	bool is_accident = cause.kind == CAUSE_ACCIDENT && cause.in_pack && record->ran_on_cpu;
	return (struct finding){is_accident ? "raises-on-gpu" : NULL, .severity = SEVERITY_WARNING};
}

static void
judge_failure(const struct judging *judging, const json *failure, struct replay_outcome *outcome)
{
	const char *id = blamed_node(judging, failure), *failed = json_string_or(failure, "node_id", "");
	struct cause cause = verdict_draft_cause(&judging->draft, failure);
	struct finding finding = finding_for(judging, cause, failure);

	outcome->words = strf("raised %s", case_first_line(traceback_headline(failure)));
	if (!finding.rule) {
		outcome->is_unproved = true;
		if (cause.kind == CAUSE_NEED)
			outcome->words = case_words_of_need(judging, cause);
		return;
	}
	outcome->node = id ? verdict_draft_type(&judging->draft, id) : NULL;
	finding.message =
	    strf("%s %s", text_or(verdict_draft_type(&judging->draft, failed), "a node"), outcome->words);
	if (id && !same(id, failed))
		finding.message = strf("%s gave a result with which %s", outcome->node, finding.message);
	finding.traceback =
	    strf("%s%s", traceback_causes(journal_first(judging->record->facts, FACT_CAUSES).causes),
	         text_or(traceback_text(failure), ""));
	struct place place = traceback_blame(finding.traceback, judging->pack->name);
	if (!place.file)
		place = place_of_call(judging->draft.evidence, id);
	finding_locate(finding_append(outcome->findings, finding), place.file, place.line);
}

static const char *
describe_bytes(double bytes)
{
	return bytes < MIB ? strf("%.0f KiB", bytes / KIB) : strf("%.0f MiB", bytes / MIB);
}

/* The first run may fill a cache, so the others count. */
static double
least_growth(const json *totals)
{
	double least = 0;

	for (size_t run = 1; run < json_count(totals); run++) {
		double growth = json_object_get_double(json_at(totals, run)) -
		                json_object_get_double(json_at(totals, run - 1));
		least = run == 1 || growth < least ? growth : least;
	}
	return least;
}

static void
judge_memory(const struct judging *judging, json *findings)
{
	const struct case_record *record = judging->record;
	double growth = least_growth(record->card_bytes), held = json_number(record->card_held, "own_bytes");
	struct place place = {json_string(record->card_held, "file"),
	                      (long)json_number(record->card_held, "line")};
	json *finding;

	if (growth > 0)
		finding = finding_add(findings, SEVERITY_WARNING, "gpu-memory-grows",
		                      "%s keeps %s more on the card with each run", record->node,
		                      describe_bytes(growth));
	else if (held >= LEAST_HELD_BYTES)
		finding = finding_add(findings, SEVERITY_WARNING, "gpu-memory-held",
		                      "%s still holds %s on the card after ComfyUI has freed its models",
		                      record->node, describe_bytes(held));
	else
		return;
	if (!place.file)
		place = place_of_call(judging->draft.evidence, record->node_id);
	finding_locate(finding, place.file, place.line);
}

static void
judge_nodes(const struct judging *judging, struct replay_outcome *outcome)
{
	const struct case_record *record = judging->record;

	STATE_EACH (node, judging->draft.states) {
		if (!json_includes(judging->pack->nodes, node->type) || node->phase != NODE_RAN)
			continue;
		json_add_string(outcome->executed, node->type);
		if (!record->has_pictures_on_card && (!record->node_id || same(node->id, record->node_id)))
			judge_left_on_card(&judging->draft, node->id, node->type, outcome->findings);
	}
}

struct replay_outcome
judge_replay(const struct case_record *record, const struct pack_record *pack)
{
	struct evidence evidence = {
	    .graph = record->prompt, .witness = record->facts, .pack_nodes = pack->nodes, .pack = pack->name};
	struct judging judging = {record, pack,
	                          .draft = {.evidence = &evidence, .states = node_states_final(&evidence)}};
	struct replay_outcome outcome = {.findings = json_new_array(), .executed = json_new_array()};
	const json *failure = evidence_first_event(&evidence, "execution_error");
	struct fact tried = journal_first(record->facts, FACT_TRIED);

	judge_nodes(&judging, &outcome);
	if (tried.kind)
		outcome.words = strf("tried to %s", text_or(tried.what, "do harm"));
	else if (record->crash || record->limit)
		outcome.words = copy_string(text_or(record->crash, record->limit));
	else if (!journal_has(record->facts, FACT_END) || json_count(json_get(record->reply, "node_errors")))
		outcome.words = "did not pass validation";
	outcome.is_unproved = outcome.words;
	if (failure && !outcome.words)
		judge_failure(&judging, failure, &outcome);
	outcome.ran = !outcome.words;
	if (outcome.ran)
		judge_memory(&judging, outcome.findings);
	/* It may have been a probe, or have left the node to a fallback. */
	struct fact caught = journal_first(record->facts, FACT_CARD_REFUSED);
	if (outcome.ran && caught.what && !record->has_pictures_on_card) {
		outcome.is_unproved = true;
		outcome.words = strf("caught an exception from %s:%ld: %s", text_or(caught.file, ""),
		                     caught.line, case_first_line(caught.what));
	}
	node_states_free(&judging.draft.states);
	return outcome;
}
