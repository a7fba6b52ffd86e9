#include "judge/case_exception.h"

#include "base/text.h"
#include "graph/links.h"
#include "judge/calls.h"
#include "judge/card_faults.h"
#include "judge/own_weights.h"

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
	if (card_fault_rule(cause.topic))
		return judging->record->in_half_precision ||
		               card_fault_is_doubtful(judging->record->facts, cause)
		           ? CASE_ACCIDENT
		           : CASE_DEFECT;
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
weigh_weights(struct judging *judging, struct cause cause, const json *failure, const char *raised)
{
	const struct case_record *record = judging->record;
	struct own_weights weights = own_weights_of(judging->draft.evidence, json_string(failure, "node_id"),
	                                            &cause, record->role == CASE_VARIATION);
	bool is_unexplained = judging->outcome.end == CASE_REFUSED || judging->outcome.end == CASE_ACCIDENT;

	if (weights.role == WEIGHTS_LACKING) {
		const char *tried =
		    same(weights.file->stage, "given") ? "" : strf(": on a stand-in it %s", raised);
		case_conclude(judging, CASE_NEEDS, strf("needs %s%s", own_weights_need(weights.file), tried));
		judging->outcome.remedy = own_weights_remedy(weights.file);
	} else if (weights.role == WEIGHTS_FOUND_NOTHING && judging->outcome.end == CASE_ACCIDENT &&
	           !record->varied) {
		case_need_real_values(judging, raised);
	} else if (weights.role == WEIGHTS_REFUSED && !record->family) {
		judging->outcome.outline = copy_string(weights.file->name);
	} else if (!weights.role && is_unexplained && record->names_stand_in && cause.topic != TOPIC_CALL) {
		case_conclude(judging, CASE_NEEDS, strf("needs real weights: on a stand-in it %s", raised));
	}
}

static void
follow_cause(struct judging *judging, struct cause cause, const json *failure, const char *raised)
{
	if (cause.kind == CAUSE_NEED) {
		case_conclude(judging, CASE_NEEDS, case_words_of_need(judging, cause));
		judging->outcome.needs_gpu = cause.need == NEED_GPU;
	} else if (cause.kind == CAUSE_UNDECLARED) {
		judging->outcome.culprit = cause.name;
		case_conclude(judging, CASE_UNDECLARED,
		              strf("imports %s, which the pack's requirements do not bring", cause.name));
	} else if (cause.kind == CAUSE_MEMORY) {
		case_conclude(judging, CASE_OVER_LIMIT, "asked for more memory than there is");
	} else if (cause.kind == CAUSE_DEFECT) {
		case_conclude(judging, end_of_defect(judging, cause, failure), raised);
	} else {
		case_conclude(judging,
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
		case_conclude(judging, CASE_UNUSED, raised);
	else
		case_conclude(judging, is_foreign && !record->variation ? CASE_DEFECT : CASE_ACCIDENT,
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
		case_conclude(judging, CASE_UNUSED, raised);
		return;
	}
	follow_cause(judging, cause, failure,
	             strf("gave a result that, when it was sampled with, %s", raised));
	judging->outcome.is_doubtful |=
	    journal_has(judging->record->facts, FACT_RAISED_WHILE_CUT) ||
	    (!cause.in_pack && !is_unpaired && node_returned_any(node, WORDS("LATENT", "CONDITIONING")));
}

void
case_judge_exception(struct judging *judging, const json *failure)
{
	const struct case_record *record = judging->record;
	const char *id = json_string(failure, "node_id"), *type = json_string(failure, "node_type");
	const char *raised = strf("raised %s", case_first_line(traceback_headline(failure)));
	struct cause cause = verdict_draft_cause(&judging->draft, failure);
	bool is_later = !same(id, record->node_id) && !case_is_feeder(record, id);
	bool is_ours = record->family && !cause.in_pack && id && !case_pack_nodes_up_to(judging, id) &&
	               !journal_has(record->facts, FACT_WEIGHTS) && cause.kind != CAUSE_NEED &&
	               cause.kind != CAUSE_MEMORY;

	case_attach(judging, strf("%s%s", traceback_causes(journal_first(record->facts, FACT_CAUSES).causes),
	                          text_or(traceback_text(failure), "")));
	judging->outcome.topic = cause.topic;
	judging->outcome.is_own_line = cause.is_own_line;
	if (same(json_string(failure, "exception_type"), "ExecutionBlocked")) {
		case_conclude(
		    judging, CASE_REFUSED,
		    strf("blocked what follows (%s)", case_first_line(traceback_headline(failure))));
	} else if (is_ours || cause.kind == CAUSE_UNFIT) {
		case_conclude(judging, CASE_UNFIT,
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
		case_blame_feeder(judging, id, judging->outcome.words);
	}
}
