#include "smoke/outcome.h"

#include <string.h>

#include "base/text.h"
#include "graph/links.h"
#include "graph/schema.h"
#include "judge/calls.h"
#include "judge/missing_pack.h"
#include "judge/refusal.h"
#include "judge/stand_ins.h"
#include "judge/unavoidable.h"
#include "run/finding.h"
#include "run/need.h"

#define MESSAGE_BYTES 240
#define NO_MODULE "No module named '"

struct judging {
	const struct sketch *sketch;
	struct smoked_pack pack;
	struct verdict_draft draft;
	struct trial_outcome outcome;
};

static const char *
first_line(const char *text)
{
	return text_shorten(copy_bytes(text, strcspn(text, "\n")), MESSAGE_BYTES);
}

static void
conclude(struct judging *judging, enum trial_end end, const char *words)
{
	judging->outcome.end = end;
	judging->outcome.words = words;
}

static void
attach(struct judging *judging, const char *traceback)
{
	judging->outcome.traceback = traceback;
	judging->outcome.place = traceback_blame(traceback, judging->pack.name);
}

static bool
is_feeder(const struct sketch *sketch, const char *id)
{
	json *tested = json_new_object();

	json_set_flag(tested, sketch->id, true);
	return !same(id, sketch->id) && json_has(prompt_upstream(sketch->prompt, tested), id);
}

/* Whether this is a node that feeds the tested one; it is then the cause. */
static bool
blame_feeder(struct judging *judging, const char *id, const char *words)
{
	const struct sketch *sketch = judging->sketch;

	if (!is_feeder(sketch, id))
		return false;
	judging->outcome.culprit = copy_string(prompt_type(sketch->prompt, id));
	conclude(judging, TRIAL_UNFED,
	         strf("needs an input from %s, which %s", judging->outcome.culprit, words));
	return true;
}

/* ComfyUI's own modules and other packs are no packages to declare. */
static const char *
missing_package(const char *traceback)
{
	const char *at = traceback ? strstr(traceback, "ModuleNotFoundError: " NO_MODULE) : NULL;
	const char *name = at ? strchr(at, '\'') + 1 : "";
	size_t length = strcspn(name, "'/-");

	if (name[length] != '\'' || starts_with(name, "comfy.") || starts_with(name, "custom_nodes."))
		return NULL;
	return copy_bytes(name, length);
}

static bool
speaks_of_gpu(const char *message)
{
	const char *lower = text_lower(message);

	return contains(lower, "cuda") || contains(lower, "nvidia") || contains(lower, "gpu") ||
	       contains(lower, " mps") || contains(lower, "active drivers");
}

static bool
names_stand_in(const struct sketch *sketch)
{
	JSON_EACH_KEY (input, value, prompt_inputs(sketch->prompt, sketch->id))
		if (starts_with(json_as_string(value), SMOKE_FILE) &&
		    ends_with(json_as_string(value), ".safetensors"))
			return true;
	return false;
}

static bool
find_need(struct judging *judging, const json *failure)
{
	const char *message = json_string_or(failure, "exception_message", ""), *said = first_line(message);
	const char *package = missing_package(judging->outcome.traceback);

	judging->draft.verdict.ending.traceback = judging->outcome.traceback;
	judging->draft.verdict.needs = json_new_array();
	const json *need = note_late_need(&judging->draft, failure);
	if (blames_missing_pack(message, judging->pack.name, judging->sketch->object_info))
		conclude(judging, TRIAL_NEEDS, strf("needs another pack (\"%s\")", said));
	else if ((judging->outcome.culprit = package))
		conclude(judging, TRIAL_UNDECLARED,
		         strf("imports %s, which the pack's requirements do not bring", package));
	else if (!judging->pack.has_gpu && speaks_of_gpu(message))
		conclude(judging, TRIAL_NEEDS, strf("needs a GPU (\"%s\")", said));
	else if (need && need_is(need, NEED_NETWORK))
		conclude(judging, TRIAL_NEEDS, "needs the network");
	else if (need && need_is(need, NEED_MODEL))
		conclude(judging, TRIAL_NEEDS, strf("needs weights of its own (\"%s\")", said));
	else if (contains(message, "can't allocate memory") ||
	         contains(json_string(failure, "exception_type"), "Memory"))
		conclude(judging, TRIAL_OVER_LIMIT, "asked for more memory than there is");
	else
		return false;
	return true;
}

/* Such a node is there for another program to replace. */
static bool
is_placeholder(const struct judging *judging)
{
	JOURNAL_EACH (fact, judging->draft.evidence->witness)
		if (same(fact->node, judging->sketch->id) && fact->only_raises)
			return true;
	return false;
}

/* Our value for a socket of any type may be what lacks the attribute, or what is handed on as a list. */
static bool
is_unavoidable(const struct judging *judging, const json *failure)
{
	const char *message = json_string(failure, "exception_message");
	bool lacks_optional = false;
	bool is_about_value =
	    contains(message, "' object has no attribute") || contains(message, "' object is not iterable");
	const struct input *inputs = (const struct input *)judging->sketch->inputs.data;

	for (size_t i = 0; i < judging->sketch->inputs.length / sizeof(*inputs); i++)
		lacks_optional |= !inputs[i].required && contains(message, " missing ") &&
		                  contains(message, strf("'%s'", inputs[i].name));
	if (lacks_optional || is_placeholder(judging) || (judging->sketch->has_guess && is_about_value))
		return false;
	return exception_is_unavoidable(&judging->draft, failure);
}

static void
judge_exception(struct judging *judging, const json *failure)
{
	const char *id = json_string(failure, "node_id"), *tested = judging->sketch->id;
	const json *causes = journal_first(judging->draft.evidence->witness, FACT_CAUSES).causes;
	const char *text = traceback_text(failure), *malformed = malformed_input_of(&judging->draft, id);
	bool is_later = !same(id, tested) && !is_feeder(judging->sketch, id);
	const char *raised = strf("raised %s", first_line(traceback_headline(failure)));

	attach(judging, strf("%s%s", traceback_causes(causes), text ? text : ""));
	if (is_later && judging->outcome.place.file)
		raised = strf("gave a result that, when it was sampled with, %s", raised);
	if (!find_need(judging, failure)) {
		bool refused = exception_is_deliberate(failure) || exception_is_from_stand_in(failure);
		conclude(judging, refused ? TRIAL_REFUSED : TRIAL_ACCIDENT, raised);
		if (is_unavoidable(judging, failure))
			conclude(judging, TRIAL_UNAVOIDABLE, raised);
		else if (!is_later && names_stand_in(judging->sketch))
			conclude(judging, TRIAL_NEEDS,
			         strf("needs real weights: on a stand-in it %s", raised));
	}
	if (blame_feeder(judging, id, judging->outcome.words) || !is_later)
		return;
	judging->outcome.is_later = true;
	judging->outcome.may_be_wrong_model = contains(json_string(failure, "exception_type"), "TypeError");
	if (judging->outcome.place.file)
		return;
	/* A pack's own nodes may understand a list or a dict, and its scripts may change an output's type. */
	if (!judging->sketch->recipe.words &&
	    (contains(malformed, " ndarray as ") || contains(malformed, " object as ")) &&
	    starts_with(malformed, prompt_type(judging->sketch->prompt, tested)))
		conclude(judging, TRIAL_UNAVOIDABLE,
		         strf("returned what ComfyUI's %s cannot use:%s", json_string(failure, "node_type"),
		              strstr(malformed, " gave it ") + strlen(" gave it")));
	else
		conclude(judging, TRIAL_UNUSED, raised);
}

static void
judge_return(struct judging *judging)
{
	const char *id = judging->sketch->id, *type = prompt_type(judging->sketch->prompt, id);
	const struct node_state *node = node_state_of(judging->draft.states, id);
	json *findings = judging->outcome.findings, *finding = NULL;

	if (node_returned_bare(node))
		finding =
		    finding_add(findings, judging->sketch->recipe.words ? SEVERITY_WARNING : SEVERITY_ERROR,
		                "bare-result", "%s returned a %s and not a tuple; write return (value,)",
		                type, node->counts.container);
	else if (node_returned_short(node))
		finding = finding_add(findings, SEVERITY_WARNING, "short-return",
		                      "%s returned %ld of its %ld outputs", type, node->counts.returned,
		                      node->counts.declared);
	if (finding) {
		struct place place = place_of_call(judging->draft.evidence, id);
		finding_locate(finding, place.file, place.line);
		conclude(judging, TRIAL_RAN, NULL);
	}
	if (judging->outcome.end != TRIAL_UNAVOIDABLE)
		judge_call(&judging->draft, id, type, findings);
}

/* Stand-ins' weights have no memory behind them, which native code may not expect. */
static void
judge_stop(struct judging *judging, const struct trial *trial)
{
	struct fact tried = journal_first(judging->draft.evidence->witness, FACT_TRIED);
	const char *id = node_states_running(judging->draft.states);

	attach(judging, trial->stack);
	if (tried.kind) {
		id = node_states_running(node_states_until(judging->draft.evidence, tried.t));
		conclude(judging, TRIAL_GUARDED, strf("tried to %s", tried.what));
	} else if (trial->limit) {
		conclude(judging, TRIAL_OVER_LIMIT, trial->limit);
	} else if (judging->sketch->has_models && contains(trial->crash, "SIG")) {
		conclude(judging, TRIAL_NEEDS, strf("needs real weights: on a stand-in it %s", trial->crash));
	} else {
		conclude(judging, TRIAL_CRASHED, trial->crash);
	}
	if (id)
		blame_feeder(judging, id, judging->outcome.words);
}

static void
judge_refusal(struct judging *judging, const json *reply)
{
	const char *id = refusal_node(reply);

	conclude(judging, TRIAL_REFUSED,
	         strf("did not pass validation: %s",
	              reply ? first_line(refusal_describe(reply)) : "ComfyUI failed"));
	if (id)
		blame_feeder(judging, id, judging->outcome.words);
}

struct trial_outcome
trial_judge(const struct trial *trial, const struct sketch *sketch, struct smoked_pack pack)
{
	struct evidence evidence = {
	    .graph = sketch->prompt, .witness = trial->facts, .pack_nodes = pack.nodes, .pack = pack.name};
	struct judging judging = {sketch,
	                          pack,
	                          {.evidence = &evidence, .states = node_states_final(&evidence)},
	                          {.findings = json_new_array()}};
	json *errors = evidence_events(&evidence, "execution_error");
	const struct node_state *node = node_state_of(judging.draft.states, sketch->id);

	if (trial->crash || trial->limit || journal_has(trial->facts, FACT_TRIED)) {
		judge_stop(&judging, trial);
	} else {
		if (json_count(errors))
			judge_exception(&judging, json_at(errors, 0));
		else if (node->phase == NODE_UNREACHED &&
		         (!trial->facts.lines || json_count(json_get(trial->reply, "node_errors"))))
			judge_refusal(&judging, trial->reply);
		else if (node->phase != NODE_RAN)
			conclude(&judging, TRIAL_CACHED, "was not called by ComfyUI");
		if (node->counts.returned != NOT_COUNTED || node->phase == NODE_RAN)
			judge_return(&judging);
	}
	if (!judging.outcome.place.file && judging.outcome.end != TRIAL_RAN)
		judging.outcome.place = place_of_call(&evidence, sketch->id);
	json_free(errors);
	node_states_free(&judging.draft.states);
	json_free(judging.draft.verdict.needs);
	return judging.outcome;
}
