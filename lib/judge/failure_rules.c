#include "judge/failure_rules.h"

#include "base/disk.h"
#include "base/text.h"
#include "judge/refusal.h"
#include "judge/traceback.h"
#include "run/job.h"
#include "run/need.h"

static const char *
outcome(const struct verdict_draft *draft)
{
	return json_string(draft->evidence->watched, "outcome");
}

/* Returns the node's name for a message. */
static const char *
blame(struct verdict_draft *draft, const char *id)
{
	if (!id)
		return "a node";
	draft->verdict.ending.node_id = id;
	draft->verdict.ending.node_type = verdict_draft_type(draft, id);
	return verdict_draft_label(draft, id);
}

/* " in Type (node N)", or nothing when no node was seen at work. */
static const char *
blame_running(struct verdict_draft *draft, struct node_states states)
{
	const char *owner = node_states_running(states);

	return owner ? strf(" in %s", blame(draft, owner)) : "";
}

static void
attach_traceback(struct verdict_draft *draft, const char *traceback)
{
	struct place place = traceback_blame(traceback, draft->evidence->pack);

	draft->verdict.ending.traceback = traceback && *traceback ? traceback : NULL;
	draft->verdict.ending.file = place.file;
	draft->verdict.ending.line = place.line;
}

static const char *
causes_of(const struct evidence *evidence, const json *failure)
{
	JOURNAL_EACH (fact, evidence->witness)
		if (fact->kind == FACT_CAUSES && same(fact->owner, json_string(failure, "node_id")))
			return traceback_causes(fact->causes);
	return traceback_logged_causes(evidence->log, failure);
}

/* Returns the exception's headline. */
static const char *
attach_exception(struct verdict_draft *draft, const json *failure)
{
	const char *last = traceback_text(failure);

	draft->verdict.ending.exception_type = json_string(failure, "exception_type");
	attach_traceback(draft, last ? strf("%s%s", causes_of(draft->evidence, failure), last) : NULL);
	return traceback_headline(failure);
}

static const char *
our_fault(struct verdict_draft *draft, const char *error)
{
	draft->verdict.ending.fault = EXIT_TOOL;
	return error;
}

/* Missing files come first, in our words. */
static const char *
explain_refusal(const struct verdict_draft *draft, const json *reply, const char *heading)
{
	const json *needs = draft->verdict.needs;
	const char *lacking = needs_sum_up(needs),
	           *strict = json_string(draft->evidence->supply, "strict_because");
	struct list rest = refusal_lines(reply, draft->evidence->graph, needs);

	if (!lacking || !strict)
		return strf("%s: %s", heading, refusal_describe(reply));
	return strf("%s\nIt gets no stand-ins, as %s.%s", lacking, strict,
	            rest.count ? strf("\n%s: %s", heading, list_join(&rest, "\n")) : "");
}

/* Each rule returns the error for a person when it holds, else NULL. */

static const char *
rejected(struct verdict_draft *draft)
{
	const json *queued = draft->evidence->queued, *unsent = json_get(queued, "unsent");
	const json *reply = json_get(queued, "reply");

	if (unsent) {
		const char *error = json_string_or(unsent, "error", "the workflow could not be converted");
		draft->verdict.ending.node_type =
		    json_as_string(json_at(json_get(unsent, "missing_types"), 0));
		return fault_of(unsent) == EXIT_TOOL ? our_fault(draft, error) : error;
	}
	if (!queued || queued_was_accepted(queued) || queued_was_unanswered(queued))
		return NULL;
	blame(draft, refusal_node(reply));
	if (json_has(reply, "error"))
		return explain_refusal(draft, reply, "ComfyUI refused the workflow");
	attach_traceback(draft, traceback_of_death(draft->evidence->log));
	return strf("ComfyUI did not take the workflow: HTTP %.0f %s", json_number(queued, "status"),
	            text_trim(json_string_or(queued, "reply_text", "without a prompt id")));
}

static const char *
invalid(struct verdict_draft *draft)
{
	const json *reply = json_get(draft->evidence->queued, "reply");

	if (!json_count(json_get(reply, "node_errors")))
		return NULL;
	blame(draft, refusal_node(reply));
	return explain_refusal(draft, reply, "ComfyUI left out an invalid part of the workflow");
}

/* The first of a node's links to an output that its source did not return. */
static json *
link_to_missing_output(const struct verdict_draft *draft, const struct node_state *consumer)
{
	JSON_EACH (link, consumer->links) {
		const struct node_state *source =
		    node_state_of(draft->states, json_as_string(json_at(link, 0)));
		if (node_has_result(source) && source->counts.returned != NOT_COUNTED &&
		    json_object_get_double(json_at(link, 1)) >= (double)source->counts.returned)
			return link;
	}
	return NULL;
}

static const char *
blame_short_return(struct verdict_draft *draft, const struct node_state *consumer)
{
	const json *link = link_to_missing_output(draft, consumer);
	const struct node_state *source = node_state_of(draft->states, json_as_string(json_at(link, 0)));

	if (!link)
		return NULL;
	return strf("%s returned %ld of its %ld outputs, but %s is linked to output %.0f",
	            blame(draft, source->owner), source->counts.returned, source->counts.declared,
	            verdict_draft_label(draft, consumer->id), json_object_get_double(json_at(link, 1)) + 1);
}

static const char *
missing_output(struct verdict_draft *draft)
{
	const char *error = NULL;

	STATE_EACH (node, draft->states)
		if ((error = blame_short_return(draft, node)))
			break;
	return error;
}

static const char *
missing_output_that_raised(struct verdict_draft *draft)
{
	const json *failure = evidence_first_event(draft->evidence, "execution_error");

	STATE_EACH (node, draft->states) {
		if (!same(node->owner, json_string(failure, "node_id")))
			continue;
		/* Since 0.33, ComfyUI looks for the linked outputs as soon as the node has returned. */
		if (node_returned_short(node) && same(json_string(failure, "exception_type"), "IndexError"))
			return strf("%s returned %ld of its %ld outputs, and a missing one is linked",
			            blame(draft, node->owner), node->counts.returned, node->counts.declared);
		if (!link_to_missing_output(draft, node))
			continue;
		const char *error = blame_short_return(draft, node);
		return strf("%s, and raised %s", error, attach_exception(draft, failure));
	}
	return NULL;
}

static const char *
blame_bare_result(struct verdict_draft *draft, const struct node_state *consumer)
{
	JSON_EACH (link, consumer->links) {
		const struct node_state *source =
		    node_state_of(draft->states, json_as_string(json_at(link, 0)));
		if (node_returned_bare(source))
			return strf(
			    "%s returned a %s and not a tuple, so ComfyUI gave %s only a part of it; write "
			    "return (value,)",
			    blame(draft, source->owner), source->counts.container,
			    verdict_draft_label(draft, consumer->id));
	}
	return NULL;
}

/* It is the cause of whatever the node that it fed then raised, and of no other exception. */
static const char *
bad_result(struct verdict_draft *draft)
{
	const json *failure = evidence_first_event(draft->evidence, "execution_error");

	STATE_EACH (node, draft->states) {
		if (failure && !same(node->owner, json_string(failure, "node_id")))
			continue;
		const char *error = blame_bare_result(draft, node);
		if (error)
			return failure ? strf("%s. That raised %s", error, attach_exception(draft, failure))
			               : error;
	}
	return NULL;
}

static const char *
node_error(struct verdict_draft *draft)
{
	const json *failure = evidence_first_event(draft->evidence, "execution_error");

	if (!failure)
		return NULL;
	const char *node = blame(draft, json_string(failure, "node_id"));
	return strf("%s raised %s", node, attach_exception(draft, failure));
}

static const char *
interrupted(struct verdict_draft *draft)
{
	const json *event = evidence_first_event(draft->evidence, "execution_interrupted");

	if (!event || json_flag(draft->evidence->watched, "interrupted_by_us"))
		return NULL;
	return strf("the run was interrupted in %s, and not by ct",
	            blame(draft, json_string(event, "node_id")));
}

static const char *
crashed(struct verdict_draft *draft)
{
	if (!same(outcome(draft), WATCH_CRASHED))
		return NULL;
	const char *where = blame_running(draft, draft->states);
	/* A result that is not JSON kills the server after its node has finished. */
	if (!*where && draft->states.count)
		where = strf(" after %s", blame(draft, draft->states.each[draft->states.count - 1].owner));
	const char *last_message = traceback_of_death(draft->evidence->log);
	const char *exception = traceback_last_exception(last_message);
	attach_traceback(draft, last_message);
	return strf("the server crashed%s: it %s%s", where,
	            json_string_or(draft->evidence->watched, "detail", "ended"),
	            exception ? strf("; its last error was %s", exception) : "");
}

static const char *
worker_dead(struct verdict_draft *draft)
{
	struct fact escaped = journal_first(draft->evidence->witness, FACT_ESCAPED);
	const char *where = NULL;

	if (!same(outcome(draft), WATCH_WORKER_DEAD) && !escaped.kind)
		return NULL;
	JSON_EACH_KEY (id, node, draft->evidence->graph)
		if (!where && json_includes(escaped.types, json_string(node, "class_type")))
			where = strf(" at %s", blame(draft, id));
	if (!where)
		where = blame_running(draft, draft->states);
	if (escaped.kind)
		return strf("ComfyUI's worker thread died%s, of %s", where,
		            attach_exception(draft, escaped.document));
	attach_traceback(draft, traceback_of_death(draft->evidence->log));
	return strf("ComfyUI's worker thread died%s", where);
}

static const char *
timeout(struct verdict_draft *draft)
{
	const struct evidence *evidence = draft->evidence;
	double taken = json_number(evidence->queued, "post_seconds") + evidence_history_seconds(evidence);

	if (!same(outcome(draft), WATCH_TIMEOUT) && !(evidence->history && taken > evidence->timeout))
		return NULL;
	/* ComfyUI blames an interrupt on the next node, so go by who was at work at the deadline. */
	struct node_states states =
	    node_states_until(evidence, json_number(evidence->queued, "posted_at") + evidence->timeout);
	const char *where =
	    queued_was_unanswered(evidence->queued) ? " in validation" : blame_running(draft, states);
	attach_traceback(draft, traceback_of_hang(json_get(evidence->watched, "stacks"), evidence->pack));
	return strf("timed out after %g s%s%s; [test.workflows] timeout sets the limit", evidence->timeout,
	            where, json_flag(evidence->watched, "deaf") ? ", which ignored an interrupt" : "");
}

static const char *
output_dropped(struct verdict_draft *draft)
{
	/* The graph as ComfyUI ran it: packs may rewrite a prompt. */
	const json *graph = json_at(json_get(draft->evidence->history, "prompt"), 2);

	JSON_EACH_KEY (id, node, graph)
		if (json_includes(draft->evidence->output_classes, json_string(node, "class_type")) &&
		    !json_includes(verdict_draft_outputs(draft), id))
			return strf("ComfyUI never ran the output %s; " REFUSAL_DROPPED_OUTPUT_HINT,
			            blame(draft, id));
	return NULL;
}

static const char *
cached(struct verdict_draft *draft)
{
	if (json_flag(draft->evidence->queued, "cache_kept"))
		return NULL;
	JSON_EACH (event, evidence_events(draft->evidence, "execution_cached")) {
		json *nodes = json_get(event, "nodes");
		if (!json_count(nodes))
			continue;
		const char *error = strf("%s did not run: ComfyUI answered from its cache",
		                         blame(draft, json_as_string(json_at(nodes, 0))));
		if (draft->evidence->attached)
			return our_fault(draft, strf("%s; start that server with --cache-classic", error));
		return error;
	}
	return NULL;
}

static const char *
blocked(struct verdict_draft *draft)
{
	struct list outputs = verdict_draft_blocked_outputs(draft);

	if (!outputs.count || outputs.count < verdict_draft_final_outputs(draft).count)
		return NULL;
	return strf("no output node ran: an ExecutionBlocker stopped %s", blame(draft, outputs.items[0]));
}

static const char *
broken_output(struct verdict_draft *draft)
{
	JSON_EACH (output, draft->evidence->outputs)
		if (json_string(output, "flaw"))
			return strf("%s saved %s, but %s", blame(draft, json_string(output, "node")),
			            json_string(output, "filename"), json_string(output, "flaw"));
	return NULL;
}

static const char *
no_evidence(struct verdict_draft *draft)
{
	const struct evidence *evidence = draft->evidence;
	const json *status = json_get(evidence->history, "status");

	if (same(outcome(draft), WATCH_LOST))
		return our_fault(draft, strf("ct lost sight of the workflow: %s",
		                             json_string_or(evidence->watched, "detail", "")));
	if (!queued_was_accepted(evidence->queued))
		return "the server did not answer when the workflow was queued";
	if (!same(outcome(draft), WATCH_FINISHED))
		return "the workflow was not seen to finish";
	if (!json_is_object(status) || !json_count(verdict_draft_outputs(draft)))
		return "ComfyUI has no readable history of the workflow; a node's ui result may not be JSON";
	if (!same(json_string(status, "status_str"), "success") || !json_flag(status, "completed"))
		return "ComfyUI's history does not call the workflow a completed success";
	return evidence_first_event(evidence, "execution_success")
	           ? NULL
	           : "ComfyUI never reported that the workflow succeeded";
}

/* The first that holds is the reason. */
static const struct {
	enum reason reason;
	const char *(*holds)(struct verdict_draft *draft);
} rules[] = {
    {REASON_REJECTED, rejected},
    {REASON_INVALID, invalid},
    {REASON_BAD_RESULT, bad_result},
    {REASON_MISSING_OUTPUT, missing_output_that_raised},
    {REASON_NODE_ERROR, node_error},
    {REASON_INTERRUPTED, interrupted},
    {REASON_CRASHED, crashed},
    {REASON_WORKER_DEAD, worker_dead},
    {REASON_TIMEOUT, timeout},
    {REASON_OUTPUT_DROPPED, output_dropped},
    {REASON_CACHED, cached},
    {REASON_BLOCKED, blocked},
    {REASON_MISSING_OUTPUT, missing_output},
    {REASON_NO_EVIDENCE, no_evidence},
    {REASON_BROKEN_OUTPUT, broken_output},
};

static bool
met_full_disk(const struct verdict_draft *draft, const char *error)
{
	const char *traceback = text_or(draft->verdict.ending.traceback, "");

	return disk_is_blamed(error) && (json_flag(draft->evidence->watched, "disk_full") ||
	                                 disk_error_is_genuine(strf("%s\n%s", traceback, error)));
}

bool
failure_rules_apply(struct verdict_draft *draft)
{
	for (size_t i = 0; i < COUNT(rules); i++) {
		const char *error = rules[i].holds(draft);
		if (!error)
			continue;
		draft->verdict.ending.reason = rules[i].reason;
		draft->verdict.ending.error = error;
		if (draft->verdict.ending.fault == EXIT_PASSED)
			draft->verdict.ending.fault = met_full_disk(draft, error) ? EXIT_TOOL : EXIT_PACK;
		return true;
	}
	return false;
}
