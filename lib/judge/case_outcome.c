#include "judge/case_outcome.h"

#include <string.h>

#include "base/text.h"
#include "graph/links.h"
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
	json *tested = json_new_object();

	json_set_flag(tested, record->node_id, true);
	return !same(id, record->node_id) && json_has(prompt_upstream(record->prompt, tested), id);
}

/* Whether this is a node that feeds the tested one; it is then the cause. */
static bool
blame_feeder(struct judging *judging, const char *id, const char *words)
{
	const struct case_record *record = judging->record;

	if (!is_feeder(record, id))
		return false;
	judging->outcome.culprit = copy_string(prompt_type(record->prompt, id));
	conclude(judging, CASE_UNFED,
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
find_need(struct judging *judging, const json *failure)
{
	const char *message = json_string_or(failure, "exception_message", ""), *said = first_line(message);
	const char *package = missing_package(judging->outcome.traceback);

	judging->draft.verdict.ending.traceback = judging->outcome.traceback;
	judging->draft.verdict.needs = json_new_array();
	const json *need = note_late_need(&judging->draft, failure);
	if (blames_missing_pack(message, judging->pack->name, judging->pack->modules))
		conclude(judging, CASE_NEEDS, strf("needs another pack (\"%s\")", said));
	else if ((judging->outcome.culprit = package))
		conclude(judging, CASE_UNDECLARED,
		         strf("imports %s, which the pack's requirements do not bring", package));
	else if (!judging->pack->has_gpu && speaks_of_gpu(message))
		conclude(judging, CASE_NEEDS, strf("needs a GPU (\"%s\")", said));
	else if (need && need_is(need, NEED_NETWORK))
		conclude(judging, CASE_NEEDS, "needs the network");
	else if (need && need_is(need, NEED_MODEL))
		conclude(judging, CASE_NEEDS, strf("needs weights of its own (\"%s\")", said));
	else if (contains(message, "can't allocate memory") ||
	         contains(json_string(failure, "exception_type"), "Memory"))
		conclude(judging, CASE_OVER_LIMIT, "asked for more memory than there is");
	else
		return false;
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

/* Our value for a socket of any type may be what lacks the attribute, or what is handed on as a list. */
static bool
is_unavoidable(const struct judging *judging, const json *failure)
{
	const char *message = json_string(failure, "exception_message");
	struct list optional = json_strings(judging->record->optional_inputs);
	bool lacks_optional = false;
	bool is_about_value =
	    contains(message, "' object has no attribute") || contains(message, "' object is not iterable");

	LIST_EACH (input, optional)
		lacks_optional |= contains(message, " missing ") && contains(message, strf("'%s'", input));
	if (lacks_optional || is_placeholder(judging) || (judging->record->has_guess && is_about_value))
		return false;
	return exception_is_unavoidable(&judging->draft, failure);
}

static void
judge_exception(struct judging *judging, const json *failure)
{
	const char *id = json_string(failure, "node_id"), *tested = judging->record->node_id;
	const json *causes = journal_first(judging->draft.evidence->witness, FACT_CAUSES).causes;
	const char *text = traceback_text(failure), *malformed = malformed_input_of(&judging->draft, id);
	bool is_later = !same(id, tested) && !is_feeder(judging->record, id);
	const char *raised = strf("raised %s", first_line(traceback_headline(failure)));

	attach(judging, strf("%s%s", traceback_causes(causes), text ? text : ""));
	if (is_later && judging->outcome.place.file)
		raised = strf("gave a result that, when it was sampled with, %s", raised);
	if (!find_need(judging, failure)) {
		bool refused = exception_is_deliberate(failure) || exception_is_from_stand_in(failure);
		conclude(judging, refused ? CASE_REFUSED : CASE_ACCIDENT, raised);
		if (is_unavoidable(judging, failure))
			conclude(judging, CASE_UNAVOIDABLE, raised);
		else if (!is_later && judging->record->names_stand_in)
			conclude(judging, CASE_NEEDS,
			         strf("needs real weights: on a stand-in it %s", raised));
	}
	if (blame_feeder(judging, id, judging->outcome.words) || !is_later)
		return;
	judging->outcome.is_later = true;
	judging->outcome.may_be_wrong_model = contains(json_string(failure, "exception_type"), "TypeError");
	if (judging->outcome.place.file)
		return;
	/* A pack's own nodes may understand a list or a dict, and its scripts may change an output's type. */
	if (!judging->record->variation &&
	    (contains(malformed, " ndarray as ") || contains(malformed, " object as ")) &&
	    starts_with(malformed, prompt_type(judging->record->prompt, tested)))
		conclude(judging, CASE_UNAVOIDABLE,
		         strf("returned what ComfyUI's %s cannot use:%s", json_string(failure, "node_type"),
		              strstr(malformed, " gave it ") + strlen(" gave it")));
	else
		conclude(judging, CASE_UNUSED, raised);
}

static void
judge_return(struct judging *judging)
{
	const char *id = judging->record->node_id, *type = prompt_type(judging->record->prompt, id);
	const struct node_state *node = node_state_of(judging->draft.states, id);
	json *findings = judging->outcome.findings, *finding = NULL;

	if (node_returned_bare(node))
		finding = finding_add(
		    findings, judging->record->variation ? SEVERITY_WARNING : SEVERITY_ERROR, "bare-result",
		    "%s returned a %s and not a tuple; write return (value,)", type, node->counts.container);
	else if (node_returned_short(node))
		finding = finding_add(findings, SEVERITY_WARNING, "short-return",
		                      "%s returned %ld of its %ld outputs", type, node->counts.returned,
		                      node->counts.declared);
	if (finding) {
		struct place place = place_of_call(judging->draft.evidence, id);
		finding_locate(finding, place.file, place.line);
		conclude(judging, CASE_RAN, NULL);
	}
	if (judging->outcome.end != CASE_UNAVOIDABLE)
		judge_call(&judging->draft, id, type, findings);
}

/* Stand-ins' weights have no memory behind them, which native code may not expect. */
static void
judge_stop(struct judging *judging, const struct case_record *record)
{
	struct fact tried = journal_first(judging->draft.evidence->witness, FACT_TRIED);
	const char *id = node_states_running(judging->draft.states);

	attach(judging, record->stack ? copy_string(record->stack) : NULL);
	if (tried.kind) {
		id = node_states_running(node_states_until(judging->draft.evidence, tried.t));
		conclude(judging, CASE_GUARDED, strf("tried to %s", tried.what));
	} else if (record->limit) {
		conclude(judging, CASE_OVER_LIMIT, copy_string(record->limit));
	} else if (judging->record->family && contains(record->crash, "SIG")) {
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
	struct evidence evidence = {
	    .graph = record->prompt, .witness = record->facts, .pack_nodes = pack->nodes, .pack = pack->name};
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
	if (!judging.outcome.place.file && judging.outcome.end != CASE_RAN)
		judging.outcome.place = place_of_call(&evidence, record->node_id);
	json_free(errors);
	node_states_free(&judging.draft.states);
	json_free(judging.draft.verdict.needs);
	return judging.outcome;
}
