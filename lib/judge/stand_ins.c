#include "judge/stand_ins.h"

#include "base/filename.h"
#include "base/text.h"
#include "graph/links.h"
#include "judge/calls.h"
#include "judge/card_faults.h"
#include "judge/own_weights.h"
#include "run/finding.h"
#include "run/job.h"
#include "run/need.h"

/* A file that the workflow itself names, and so none that the pack should have brought. */
static const char *
named_file_in(const char *message, const json *values)
{
	JSON_EACH_KEY (input, value, values)
		if (names_a_file(json_as_string(value)) &&
		    contains(message, file_name_in(json_as_string(value))))
			return json_as_string(value);
	return NULL;
}

/* Some nodes look for their weights, a host or a GPU only as they run. */
static void
skip_for_need(struct verdict_draft *draft, struct cause cause, const json *failure)
{
	const char *type = json_string_or(failure, "node_type", "a node");
	json *need = need_add(draft->verdict.needs, cause.need, text_or(cause.name, type), NULL);

	if (cause.need != NEED_FILE)
		json_set_string(need, "description", strf("%s, for %s", cause_describe_need(cause), type));
	need_locate(need, json_string(failure, "node_id"), type, NULL);
	ending_skip(&draft->verdict.ending, REASON_NEEDS, needs_sum_up(draft->verdict.needs));
}

/* With no node to blame, anything made up may have been the cause. */
static bool
saw_made_up_data(const struct verdict_draft *draft)
{
	const json *affected = json_get(draft->evidence->supply, "affected");
	const char *id = draft->verdict.ending.node_id;

	if (id)
		return json_includes(affected, id) || own_weights_of(draft->evidence, id, NULL, true).role;
	return json_count(affected) || json_count(draft->verdict.stand_ins);
}

static void
call_inconclusive(struct verdict_draft *draft)
{
	if (saw_made_up_data(draft))
		ending_skip(&draft->verdict.ending, REASON_INCONCLUSIVE,
		            strf("on stand-ins, %s", text_or(draft->verdict.ending.error, "")));
}

/* The pack's code ran inside another node, on a model of the workflow's own family and on its own inputs. */
static bool
is_failed_hook(const struct verdict_draft *draft, struct cause cause, const json *failure)
{
	JSON_EACH (stand_in, draft->verdict.stand_ins)
		if (!any_word(same, json_string(stand_in, "kind"), WORDS("model", "software")))
			return false;
	JOURNAL_EACH (fact, draft->evidence->witness)
		if (fact->kind == FACT_WEIGHTS &&
		    json_includes(draft->evidence->pack_nodes,
		                  prompt_type(draft->evidence->graph, fact->node)))
			return false;
	return cause.in_pack && cause.topic != TOPIC_NETWORK &&
	       json_flag(draft->evidence->supply, "family_is_named") &&
	       !json_includes(draft->evidence->pack_nodes, json_string(failure, "node_type")) &&
	       !journal_has(draft->evidence->witness, FACT_RAISED_WHILE_CUT);
}

/* A node of the pack that reads a stub in some way of its own finds no weights in it. */
static const char *
stand_in_of_own_loader(const struct verdict_draft *draft, const char *id)
{
	const json *upstream = prompt_upstream_of(draft->evidence->graph, id);

	JSON_EACH (stand_in, draft->verdict.stand_ins) {
		const char *loader = json_string_or(stand_in, "node_id", "");
		if (same(json_string(stand_in, "kind"), "model") && json_has(upstream, loader) &&
		    !own_weights_of(draft->evidence, loader, NULL, true).role &&
		    json_includes(draft->evidence->pack_nodes, prompt_type(draft->evidence->graph, loader)))
			return json_string(stand_in, "name");
	}
	return NULL;
}

static void
weigh_accident(struct verdict_draft *draft, struct cause cause, const json *failure)
{
	const struct ending ending = draft->verdict.ending;
	const char *weights = stand_in_of_own_loader(draft, ending.node_id);
	enum weights_role role = own_weights_of(draft->evidence, ending.node_id, &cause, false).role;

	if (weights) {
		skip_for_need(draft, (struct cause){.need = NEED_MODEL, .name = weights}, failure);
		return;
	}
	if (cause.kind == CAUSE_ACCIDENT &&
	    (cause.topic == TOPIC_UNBOUND || is_failed_hook(draft, cause, failure)))
		return;
	call_inconclusive(draft);
	if (cause.kind != CAUSE_ACCIDENT || !cause.in_pack || draft->verdict.ending.status == STATUS_FAIL ||
	    role == WEIGHTS_FOUND_NOTHING ||
	    (role && journal_has(draft->evidence->witness, FACT_RAISED_WHILE_CUT)))
		return;
	json *found = json_new_array();
	finding_append(found, (struct finding){"node-raises", SEVERITY_WARNING, draft->verdict.ending.error,
	                                       ending.file, ending.line, .traceback = ending.traceback});
	if (!finding_of_same_cause(draft->evidence->reported, json_at(found, 0)))
		json_extend(draft->verdict.findings, found);
}

/* One of ComfyUI's loaders failed on a stand-in's file, with no code of the pack's in it. */
static bool
is_unfit(const struct verdict_draft *draft, struct cause cause, const json *failure)
{
	const char *id = json_string(failure, "node_id");

	if (cause.kind == CAUSE_UNFIT || cause.in_pack ||
	    own_weights_of(draft->evidence, id, NULL, true).role ||
	    json_includes(draft->evidence->pack_nodes, json_string(failure, "node_type")))
		return cause.kind == CAUSE_UNFIT;
	JSON_EACH (stand_in, draft->verdict.stand_ins)
		if (same(json_string(stand_in, "kind"), "model") &&
		    (cause.topic == TOPIC_CALL || (same(json_string(stand_in, "node_id"), id) &&
		                                   !json_count(node_state_of(draft->states, id)->links))))
			return true;
	return false;
}

static void
skip_for_weights(struct verdict_draft *draft, const struct fact *file, const json *failure)
{
	const char *type = json_string_or(failure, "node_type", "a node");
	json *need = need_add(draft->verdict.needs, NEED_MODEL, file->name, NULL);

	json_set_string(need, "description", strf("%s, for %s", own_weights_need(file), type));
	json_set_string(need, "remedy", own_weights_remedy(file));
	need_locate(need, json_string(failure, "node_id"), type, NULL);
	ending_skip(&draft->verdict.ending, REASON_NEEDS, needs_sum_up(draft->verdict.needs));
}

/* A loader may choose its network by a model, whose family is only ct's guess. */
static bool
is_fed_by_family(const struct verdict_draft *draft, const char *id)
{
	const json *upstream = prompt_upstream_of(draft->evidence->graph, id);

	JSON_EACH (stand_in, draft->verdict.stand_ins)
		if (same(json_string(stand_in, "source"), "family") &&
		    json_has(upstream, json_string_or(stand_in, "node_id", "")))
			return true;
	return false;
}

static void
weigh_exception(struct verdict_draft *draft)
{
	const json *failure = evidence_first_event(draft->evidence, "execution_error");
	const char *id = json_string(failure, "node_id"), *malformed = malformed_input_of(draft, id);
	const char *file = named_file_in(json_string(failure, "exception_message"),
	                                 prompt_inputs(draft->evidence->graph, id));
	struct cause cause = verdict_draft_cause(draft, failure);
	struct own_weights weights = own_weights_of(draft->evidence, id, &cause, false);
	struct ending *ending = &draft->verdict.ending;

	if (card_fault_is_doubtful(draft->evidence->witness, cause))
		cause.kind = CAUSE_ACCIDENT;
	if (cause.kind == CAUSE_DEFECT || (cause.kind == CAUSE_UNDECLARED && cause.in_pack))
		return;
	if (malformed) {
		ending->error = strf("%s\n%s", ending->error, malformed);
	} else if (weights.role == WEIGHTS_LACKING) {
		skip_for_weights(draft, weights.file, failure);
	} else if (weights.role == WEIGHTS_REFUSED && !is_fed_by_family(draft, id)) {
		ending->error = strf("on the outline of %s, %s", weights.file->name, ending->error);
	} else if (cause.kind == CAUSE_NEED || cause.kind == CAUSE_UNDECLARED) {
		skip_for_need(draft, cause, failure);
	} else if (cause.kind == CAUSE_MEMORY) {
		skip_for_need(draft, (struct cause){.need = NEED_SOFTWARE, .name = "more memory"}, failure);
	} else if (is_unfit(draft, cause, failure)) {
		ending->fault = EXIT_TOOL;
		ending->error = strf("ct's stand-in does not fit this ComfyUI: %s", ending->error);
	} else if (file && (cause.kind == CAUSE_REFUSAL || cause.topic == TOPIC_VALUE) &&
	           !saw_made_up_data(draft)) {
		skip_for_need(draft, (struct cause){.need = NEED_FILE, .name = file}, failure);
	} else {
		weigh_accident(draft, cause, failure);
	}
}

/* Stand-ins' weights have no memory behind them, and the machine may have had too little for the rest. */
static bool
may_be_our_crash(const struct verdict_draft *draft)
{
	return traceback_died_on_weights(draft->evidence->log) ||
	       contains(json_string(draft->evidence->watched, "detail"), "SIGKILL");
}

static void
weigh_failure(struct verdict_draft *draft)
{
	enum reason reason = draft->verdict.ending.reason;

	if (draft->verdict.ending.fault != EXIT_PACK)
		return;
	if (reason == REASON_NODE_ERROR)
		weigh_exception(draft);
	else if (reason == REASON_CRASHED ? may_be_our_crash(draft)
	                                  : reason == REASON_TIMEOUT || reason == REASON_BROKEN_OUTPUT ||
	                                        reason == REASON_BLOCKED || reason == REASON_INTERRUPTED)
		call_inconclusive(draft);
}

static struct list
nodes_that_did_not_run(const struct verdict_draft *draft)
{
	struct list idle = {0};

	/* A later part finds most of its nodes in the cache. */
	if (json_flag(draft->evidence->queued, "cache_kept"))
		return idle;
	JSON_EACH (id, json_get(draft->evidence->supply, "pack_nodes"))
		if (!node_has_result(node_state_of(draft->states, json_as_string(id))))
			list_add(&idle, verdict_draft_label(draft, json_as_string(id)));
	return idle;
}

static void
weigh_success(struct verdict_draft *draft)
{
	const char *lacking = needs_sum_up(draft->verdict.needs);
	const char *unposted = json_string(draft->evidence->supply, "skip");
	struct list idle = nodes_that_did_not_run(draft);

	if (lacking || unposted)
		ending_skip(&draft->verdict.ending, REASON_NEEDS, lacking ? lacking : unposted);
	else if (!json_count(draft->verdict.stand_ins))
		return;
	else if (idle.count)
		ending_skip(&draft->verdict.ending, REASON_INCONCLUSIVE,
		            strf("on stand-ins, %s did not run", list_join(&idle, ", ")));
	else
		json_add_string(draft->verdict.unchecked, STAND_INS_LEAVE_OPEN);
}

/* Native code passes on only the C library's words for EACCES. */
static bool
was_refused_a_write(const struct verdict_draft *draft)
{
	const struct ending *ending = &draft->verdict.ending;

	return draft->evidence->refuses_writes && ending->reason == REASON_NODE_ERROR &&
	       (same(ending->exception_type, "PermissionError") ||
	        contains(ending->error, "Permission denied"));
}

/* Only the witness knows what a stub came to, and which downloads had one. */
static void
list_own_weights(struct verdict_draft *draft, const struct fact *file)
{
	json *others = json_new_array(), *need = NULL;

	JSON_EACH (stand_in, draft->verdict.stand_ins)
		if (!same(file_name_in(json_string(stand_in, "name")), file->name))
			json_add(others, json_share(stand_in));
	JSON_EACH (earlier, draft->verdict.needs)
		if (same(file_name_in(json_string(earlier, "name")), file->name))
			need = earlier;
	if (!need) {
		need = need_add(draft->verdict.needs, NEED_MODEL, file->name, NULL);
		need_locate(need, file->node, verdict_draft_type(draft, file->node), NULL);
	}
	draft->verdict.stand_ins = others;
	if (same(file->source, "real")) {
		json_set_string(need, "met_by", MET_BY_FILE);
		return;
	}
	json_set_string(stand_in_add(others, need, own_weights_source(file)), "source", file->source);
}

void
weigh_stand_ins(struct verdict_draft *draft)
{
	JOURNAL_EACH (fact, draft->evidence->witness)
		if (own_weights_is_last(draft->evidence->witness, fact) ||
		    (same(fact->source, "real") && fact->name && fact->node))
			list_own_weights(draft, fact);
	judge_ignored_weights(draft, draft->verdict.findings);
	if (was_refused_a_write(draft)) {
		ending_skip(
		    &draft->verdict.ending, REASON_INCONCLUSIVE,
		    strf("this machine allows no mounts, so ct refuses writes to --models and new files in "
		         "the folders above it; %s",
		         draft->verdict.ending.error));
		return;
	}
	if (!json_flag(draft->evidence->supply, "allowed"))
		return;
	if (draft->verdict.ending.status == STATUS_PASS)
		weigh_success(draft);
	else
		weigh_failure(draft);
}
