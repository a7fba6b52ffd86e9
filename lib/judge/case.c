#include "judge/case.h"

#include "base/text.h"
#include "graph/links.h"
#include "judge/calls.h"
#include "judge/case_exception.h"
#include "judge/own_weights.h"
#include "judge/refusal.h"
#include "judge/side_effects.h"
#include "run/finding.h"

/* The first output with a NaN or an infinity. An empty latent has no scale to divide by. */
static struct node_result
output_not_finite(const struct judging *judging, const struct node_state *node)
{
	JSON_EACH (each, node->counts.results) {
		struct node_result result = node_result_load(each);
		if (result.not_finite &&
		    (any_word(same, result.declared, WORDS("IMAGE", "MASK", "AUDIO", "SIGMAS")) ||
		     (same(result.declared, "LATENT") && judging->record->family)))
			return result;
	}
	return (struct node_result){0};
}

static void
judge_values(struct judging *judging)
{
	const struct case_record *record = judging->record;

	STATE_EACH (node, judging->draft.states) {
		struct node_result result = output_not_finite(judging, node);
		if (!result.not_finite || judging->outcome.is_not_finite ||
		    (node->parent && !same(node->id, record->node_id)))
			continue;
		bool is_own = same(node->id, record->node_id);
		judging->outcome.is_not_finite = true;
		/* A few of them show as black dots, and the result is still of use. */
		judging->outcome.is_doubtful |= !result.none_finite;
		judging->outcome.stage = is_own ? STAGE_RESULT : STAGE_SAMPLING;
		case_conclude(
		    judging, CASE_ACCIDENT,
		    is_own ? strf("returned NaN or infinite values in its %s", result.declared)
		           : "gave a result that, when it was sampled with, made the latent NaN or infinite");
		case_blame_feeder(judging, node->id, "returned NaN or infinite values");
	}
}

static void
judge_hooks(struct judging *judging)
{
	const struct fact *hooked = NULL;

	JOURNAL_EACH (fact, judging->record->facts)
		if (same(fact->node, judging->record->node_id) &&
		    (fact->kind == FACT_HOOKED || fact->kind == FACT_HOOK_CALLED))
			hooked = fact->kind == FACT_HOOKED ? fact : NULL;
	if (!hooked || !judging->record->is_sampled)
		return;
	case_conclude(judging, CASE_HOOKS_IDLE, "put a function into the model that no sampling called");
	judging->outcome.stage = STAGE_SAMPLING;
	judging->outcome.place =
	    (struct place){hooked->file ? copy_string(hooked->file) : NULL, hooked->line};
}

static void
judge_return(struct judging *judging)
{
	const char *id = judging->record->node_id, *type = prompt_type(judging->record->prompt, id);
	const struct node_state *node = node_state_of(judging->draft.states, id);
	json *findings = judging->outcome.findings, *finding = NULL;
	/* An output node may only show its result. */
	bool is_forgotten = node->counts.returned == 0 && !node_was_blocked(node) &&
	                    !judging->record->variation && !judging->record->is_output_node;

	if (node_returned_bare(node))
		finding = finding_add(
		    findings, judging->record->variation ? SEVERITY_WARNING : SEVERITY_ERROR, "bare-result",
		    "%s returned a %s and not a tuple; write return (value,)", type, node->counts.container);
	else if (node_returned_short(node))
		finding = finding_add(findings, is_forgotten ? SEVERITY_ERROR : SEVERITY_WARNING,
		                      "short-return", "%s returned %ld of its %ld outputs", type,
		                      node->counts.returned, node->counts.declared);
	if (finding) {
		struct place place = place_of_call(judging->draft.evidence, id);
		finding_locate(finding, place.file, place.line);
		case_conclude(judging, CASE_RAN, NULL);
	}
	if (judging->outcome.end == CASE_RAN)
		judge_values(judging);
	if (judging->outcome.end == CASE_RAN && !finding)
		judge_hooks(judging);
	if (judging->outcome.stage != STAGE_RESULT || judging->outcome.end <= CASE_UNUSED)
		judge_results(&judging->draft, id, type, findings);
	judge_call(&judging->draft, id, type, findings);
}

static void
judge_stop(struct judging *judging, const struct case_record *record)
{
	struct fact tried = journal_first(judging->draft.evidence->witness, FACT_TRIED);
	const char *id = node_states_running(judging->draft.states);

	case_attach(judging, record->stack ? copy_string(record->stack) : NULL);
	if (tried.kind) {
		id = node_states_running(node_states_until(judging->draft.evidence, tried.t));
		case_conclude(judging, CASE_GUARDED, strf("tried to %s", text_or(tried.what, "do harm")));
	} else if (record->limit) {
		case_conclude(judging, CASE_OVER_LIMIT, copy_string(record->limit));
	} else if (record->crashed_on_weights) {
		case_conclude(judging, CASE_NEEDS,
		              strf("needs real weights: on a stand-in it %s", record->crash));
	} else {
		case_conclude(judging, CASE_CRASHED, copy_string(record->crash));
	}
	if (id)
		case_blame_feeder(judging, id, judging->outcome.words);
}

static void
judge_refusal(struct judging *judging, const json *reply)
{
	const char *id = refusal_node(reply);

	case_conclude(judging, CASE_REFUSED,
	              strf("did not pass validation: %s",
	                   reply ? case_first_line(refusal_describe(reply)) : "ComfyUI failed"));
	if (id)
		case_blame_feeder(judging, id, judging->outcome.words);
}

struct case_outcome
judge_case(const struct case_record *record, const struct pack_record *pack)
{
	struct evidence evidence = {.graph = record->prompt,
	                            .witness = record->facts,
	                            .pack_nodes = pack->nodes,
	                            .pack = pack->name,
	                            .has_gpu = pack->has_gpu};
	struct judging judging = {record,
	                          pack,
	                          {.evidence = &evidence, .states = node_states_final(&evidence)},
	                          {.findings = json_new_array()}};
	json *errors = evidence_events(&evidence, "execution_error");
	const struct node_state *node = node_state_of(judging.draft.states, record->node_id);

	if (record->crash || record->limit || journal_has(record->facts, FACT_TRIED)) {
		judge_stop(&judging, record);
	} else {
		if (json_count(errors))
			case_judge_exception(&judging, json_at(errors, 0));
		else if (node->phase == NODE_UNREACHED &&
		         (!record->facts.lines || json_count(json_get(record->reply, "node_errors"))))
			judge_refusal(&judging, record->reply);
		else if (node->phase != NODE_RAN)
			case_conclude(&judging, CASE_CACHED, "was not called by ComfyUI");
		if (node->counts.returned != NOT_COUNTED || node->phase == NODE_RAN)
			judge_return(&judging);
	}
	judge_side_effects(&judging.draft, judging.outcome.findings);
	judge_ignored_weights(&judging.draft, judging.outcome.findings);
	bool has_weights = own_weights_of(&evidence, record->node_id, NULL, true).role;
	if (has_weights && judging.outcome.end == CASE_ACCIDENT &&
	    (judging.outcome.is_not_finite || judging.outcome.is_none))
		case_need_real_values(&judging, judging.outcome.words);
	if (judging.outcome.end == CASE_ACCIDENT)
		judging.outcome.is_doubtful |=
		    has_weights || record->has_guess || case_pack_nodes_up_to(&judging, record->node_id) > 1;
	if (!judging.outcome.place.file)
		judging.outcome.place = place_of_call(&evidence, record->node_id);
	judging.outcome.seconds = node->seconds;
	json_free(errors);
	node_states_free(&judging.draft.states);
	return judging.outcome;
}
