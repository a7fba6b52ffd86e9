#include "judge/case_outcome.h"

#include <string.h>

#include "base/text.h"
#include "graph/links.h"
#include "judge/calls.h"
#include "judge/own_weights.h"
#include "judge/refusal.h"
#include "judge/side_effects.h"
#include "run/finding.h"

#define MESSAGE_BYTES 240

struct judging {
	const struct case_record *record;
	const struct pack_record *pack;
	struct verdict_draft draft;
	struct case_outcome outcome;
};

static const char *
first_line(const char *text)
{
	return text_shorten(copy_bytes(text, strcspn(text, "\n")), MESSAGE_BYTES);
}

static void
conclude(struct judging *judging, enum case_end end, const char *words)
{
	judging->outcome.end = end;
	judging->outcome.words = words;
}

static void
attach(struct judging *judging, const char *traceback)
{
	judging->outcome.traceback = traceback;
	judging->outcome.place = traceback_blame(traceback, judging->pack->name);
}

static bool
is_feeder(const struct case_record *record, const char *id)
{
	return !same(id, record->node_id) &&
	       json_has(prompt_upstream_of(record->prompt, record->node_id), id);
}

static size_t
pack_nodes_up_to(const struct judging *judging, const char *id)
{
	size_t count = 0;

	JSON_EACH_KEY (each, flag, prompt_upstream_of(judging->record->prompt, id))
		count += json_includes(judging->pack->nodes, prompt_type(judging->record->prompt, each));
	return count;
}

/* Whether this is a node that feeds the tested one; it is then the cause. */
static bool
blame_feeder(struct judging *judging, const char *id, const char *words)
{
	const struct case_record *record = judging->record;

	if (!is_feeder(record, id))
		return false;
	judging->outcome.culprit = copy_string(prompt_type(record->prompt, id));
	judging->outcome.outline = judging->outcome.remedy = NULL;
	conclude(judging, CASE_UNFED,
	         strf("needs an input from %s, which %s", judging->outcome.culprit, words));
	return true;
}

/* Such a node is there for another program to replace. */
static bool
is_placeholder(const struct judging *judging)
{
	JOURNAL_EACH (fact, judging->draft.evidence->witness)
		if (same(fact->node, judging->record->node_id) && fact->only_raises)
			return true;
	return false;
}

/* The instantiation level has its word on such a parameter. */
static bool
lacks_optional_argument(const struct judging *judging, const json *failure)
{
	const char *message = json_string(failure, "exception_message");

	JSON_EACH (input, judging->record->optional_inputs)
		if (contains(message, " missing ") && contains(message, strf("'%s'", json_as_string(input))))
			return true;
	return false;
}

static enum case_end
end_of_defect(const struct judging *judging, struct cause cause, const json *failure)
{
	if (is_placeholder(judging) ||
	    (cause.topic == TOPIC_CALL && lacks_optional_argument(judging, failure)))
		return CASE_REFUSED;
	/* Our value for a socket of any type may be what lacks the attribute, or what is handed on as a list.
	 */
	if (judging->record->has_guess && cause.topic == TOPIC_TYPE)
		return CASE_ACCIDENT;
	/* Each family calls its hooks in its own way. */
	return judging->outcome.stage == STAGE_SAMPLING && cause.topic == TOPIC_CALL ? CASE_ACCIDENT
	                                                                             : CASE_DEFECT;
}

/* A library says clearly enough that a size or a count must not be 0. */
static bool
is_refused_zero(const struct case_record *record, struct cause cause)
{
	const json *value =
	    record->varied ? json_get(prompt_inputs(record->prompt, record->node_id), record->varied) : NULL;

	return cause.topic == TOPIC_VALUE && json_is_number(value) && json_object_get_double(value) == 0;
}

static void
need_real_values(struct judging *judging, const char *words)
{
	conclude(judging, CASE_NEEDS,
	         strf("needs real weights, since made-up ones find nothing: it %s", words));
}

static void
weigh_weights(struct judging *judging, struct cause cause, const json *failure, const char *raised)
{
	const struct case_record *record = judging->record;
	struct own_weights weights = own_weights_of(judging->draft.evidence, json_string(failure, "node_id"),
	                                            &cause, record->role == CASE_VARIATION);
	bool is_unexplained = judging->outcome.end == CASE_REFUSED || judging->outcome.end == CASE_ACCIDENT;

	if (weights.role == WEIGHTS_LACKING) {
		const char *tried =
		    same(weights.file->stage, "given") ? "" : strf(": on a stand-in it %s", raised);
		conclude(judging, CASE_NEEDS, strf("needs %s%s", own_weights_need(weights.file), tried));
		judging->outcome.remedy = own_weights_remedy(weights.file);
	} else if (weights.role == WEIGHTS_FOUND_NOTHING && judging->outcome.end == CASE_ACCIDENT &&
	           !record->varied) {
		need_real_values(judging, raised);
	} else if (weights.role == WEIGHTS_REFUSED && !record->family) {
		judging->outcome.outline = copy_string(weights.file->name);
	} else if (!weights.role && is_unexplained && record->names_stand_in && cause.topic != TOPIC_CALL) {
		conclude(judging, CASE_NEEDS, strf("needs real weights: on a stand-in it %s", raised));
	}
}

static void
follow_cause(struct judging *judging, struct cause cause, const json *failure, const char *raised)
{
	if (cause.kind == CAUSE_NEED) {
		conclude(judging, CASE_NEEDS, strf("needs %s", cause_describe_need(cause)));
	} else if (cause.kind == CAUSE_UNDECLARED) {
		judging->outcome.culprit = cause.name;
		conclude(judging, CASE_UNDECLARED,
		         strf("imports %s, which the pack's requirements do not bring", cause.name));
	} else if (cause.kind == CAUSE_MEMORY) {
		conclude(judging, CASE_OVER_LIMIT, "asked for more memory than there is");
	} else if (cause.kind == CAUSE_DEFECT) {
		conclude(judging, end_of_defect(judging, cause, failure), raised);
	} else {
		conclude(judging,
		         cause.kind == CAUSE_REFUSAL || is_refused_zero(judging->record, cause)
		             ? CASE_REFUSED
		             : CASE_ACCIDENT,
		         raised);
	}
	weigh_weights(judging, cause, failure, raised);
}

/* What the node gave to one that failed, with its slot. A None comes before any other. */
static struct node_result
result_given_to(const struct judging *judging, const json *failure, size_t *slot)
{
	const char *id = judging->record->node_id;
	const json *results = node_state_of(judging->draft.states, id)->counts.results;
	struct node_result found = {0};

	JSON_EACH (link, node_state_of(judging->draft.states, json_string(failure, "node_id"))->links) {
		struct node_result result = node_result_load(json_at(results, link_slot(link)));
		if (same(link_source(link), id) && (!found.kind || same(result.kind, "None"))) {
			found = result;
			*slot = link_slot(link);
		}
	}
	return found;
}

/* A pack's own nodes may understand a list or a dict, and its scripts may change an output's type. */
static void
judge_unusable_result(struct judging *judging, const json *failure, const char *raised)
{
	const struct case_record *record = judging->record;
	size_t slot = 0;
	struct node_result result = result_given_to(judging, failure, &slot);
	bool is_none = same(result.kind, "None"),
	     is_tensor = starts_with(result.kind, "Tensor") && !result_is_empty(result);
	bool is_foreign = any_word(same, result.kind, WORDS("ndarray", "object"));
	/* Later outputs often only pass on an optional input. */
	bool is_wrong = is_none ? slot == 0 && (record->varied || record->role != CASE_VARIATION)
	                        : is_tensor || is_foreign;

	judging->outcome.stage = STAGE_RESULT;
	judging->outcome.is_none = is_none;
	/* A later one may be for the pack's own nodes, such as a mask over the frames of a sound. */
	judging->outcome.is_doubtful = slot > 0 && same(result.declared, "MASK");
	if (!is_wrong || same(json_string(failure, "node_type"), "PreviewAny"))
		conclude(judging, CASE_UNUSED, raised);
	else
		conclude(judging, is_foreign && !record->variation ? CASE_DEFECT : CASE_ACCIDENT,
		         strf("returned %s as its %s, and ComfyUI's %s %s", result_describe(result),
		              text_or(result.declared, "output"),
		              json_string_or(failure, "node_type", "node"), raised));
}

/* Conditioning and latents are data, which may be for another family or for the pack's own sampler. */
static void
judge_failed_sampling(struct judging *judging, struct cause cause, const json *failure, const char *raised)
{
	const struct node_state *node = node_state_of(judging->draft.states, judging->record->node_id);

	judging->outcome.stage = STAGE_SAMPLING;
	bool is_unpaired = false;
	JSON_EACH (each, node->counts.results)
		is_unpaired |= same(node_result_load(each).declared, "CONDITIONING") &&
		               same(node_result_load(each).kind, "list of tensors");
	if (!cause.in_pack && !node_may_have_hooks(node) && !is_unpaired) {
		conclude(judging, CASE_UNUSED, raised);
		return;
	}
	follow_cause(judging, cause, failure,
	             strf("gave a result that, when it was sampled with, %s", raised));
	judging->outcome.is_doubtful |=
	    journal_has(judging->record->facts, FACT_RAISED_WHILE_CUT) ||
	    (!cause.in_pack && !is_unpaired && node_returned_any(node, WORDS("LATENT", "CONDITIONING")));
}

static void
judge_exception(struct judging *judging, const json *failure)
{
	const struct case_record *record = judging->record;
	const char *id = json_string(failure, "node_id"), *type = json_string(failure, "node_type");
	const char *raised = strf("raised %s", first_line(traceback_headline(failure)));
	struct cause cause = verdict_draft_cause(&judging->draft, failure);
	bool is_later = !same(id, record->node_id) && !is_feeder(record, id);
	bool is_ours = record->family && !cause.in_pack && id && !pack_nodes_up_to(judging, id) &&
	               !journal_has(record->facts, FACT_WEIGHTS) && cause.kind != CAUSE_NEED &&
	               cause.kind != CAUSE_MEMORY;

	attach(judging, strf("%s%s", traceback_causes(journal_first(record->facts, FACT_CAUSES).causes),
	                     text_or(traceback_text(failure), "")));
	judging->outcome.topic = cause.topic;
	judging->outcome.is_own_line = cause.is_own_line;
	if (same(json_string(failure, "exception_type"), "ExecutionBlocked")) {
		conclude(judging, CASE_REFUSED,
		         strf("blocked what follows (%s)", first_line(traceback_headline(failure))));
	} else if (is_ours || cause.kind == CAUSE_UNFIT) {
		conclude(judging, CASE_UNFIT,
		         strf("needs ct's stand-in for %s, which does not fit this ComfyUI: %s %s",
		              text_or(record->family, "a model"), text_or(type, "a node"), raised));
	} else if (is_later && (contains(type, "Preview") ||
	                        same(result_given_to(judging, failure, &(size_t){0}).kind, "None"))) {
		judge_unusable_result(judging, failure, raised);
	} else if (is_later) {
		judge_failed_sampling(judging, cause, failure, raised);
	} else {
		follow_cause(judging, cause, failure, raised);
		/* Other code may have met what sets a stand-in apart from a real model. */
		judging->outcome.is_doubtful = record->family && !cause.is_own_line;
		blame_feeder(judging, id, judging->outcome.words);
	}
}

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
		conclude(
		    judging, CASE_ACCIDENT,
		    is_own ? strf("returned NaN or infinite values in its %s", result.declared)
		           : "gave a result that, when it was sampled with, made the latent NaN or infinite");
		blame_feeder(judging, node->id, "returned NaN or infinite values");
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
	conclude(judging, CASE_HOOKS_IDLE, "put a function into the model that no sampling called");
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
		conclude(judging, CASE_RAN, NULL);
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

	attach(judging, record->stack ? copy_string(record->stack) : NULL);
	if (tried.kind) {
		id = node_states_running(node_states_until(judging->draft.evidence, tried.t));
		conclude(judging, CASE_GUARDED, strf("tried to %s", text_or(tried.what, "do harm")));
	} else if (record->limit) {
		conclude(judging, CASE_OVER_LIMIT, copy_string(record->limit));
	} else if (record->crashed_on_weights) {
		conclude(judging, CASE_NEEDS, strf("needs real weights: on a stand-in it %s", record->crash));
	} else {
		conclude(judging, CASE_CRASHED, copy_string(record->crash));
	}
	if (id)
		blame_feeder(judging, id, judging->outcome.words);
}

static void
judge_refusal(struct judging *judging, const json *reply)
{
	const char *id = refusal_node(reply);

	conclude(judging, CASE_REFUSED,
	         strf("did not pass validation: %s",
	              reply ? first_line(refusal_describe(reply)) : "ComfyUI failed"));
	if (id)
		blame_feeder(judging, id, judging->outcome.words);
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
			judge_exception(&judging, json_at(errors, 0));
		else if (node->phase == NODE_UNREACHED &&
		         (!record->facts.lines || json_count(json_get(record->reply, "node_errors"))))
			judge_refusal(&judging, record->reply);
		else if (node->phase != NODE_RAN)
			conclude(&judging, CASE_CACHED, "was not called by ComfyUI");
		if (node->counts.returned != NOT_COUNTED || node->phase == NODE_RAN)
			judge_return(&judging);
	}
	judge_side_effects(&judging.draft, judging.outcome.findings);
	judge_ignored_weights(&judging.draft, judging.outcome.findings);
	bool has_weights = own_weights_of(&evidence, record->node_id, NULL, true).role;
	if (has_weights && judging.outcome.end == CASE_ACCIDENT &&
	    (judging.outcome.is_not_finite || judging.outcome.is_none))
		need_real_values(&judging, judging.outcome.words);
	if (judging.outcome.end == CASE_ACCIDENT)
		judging.outcome.is_doubtful |=
		    has_weights || record->has_guess || pack_nodes_up_to(&judging, record->node_id) > 1;
	if (!judging.outcome.place.file)
		judging.outcome.place = place_of_call(&evidence, record->node_id);
	judging.outcome.seconds = node->seconds;
	json_free(errors);
	node_states_free(&judging.draft.states);
	return judging.outcome;
}
