#include "judge/stand_ins.h"

#include <string.h>

#include "base/text.h"
#include "graph/filename.h"
#include "graph/links.h"
#include "judge/unavoidable.h"
#include "run/job.h"
#include "run/need.h"

#define MESSAGE_BYTES 160

static const char *const absences[] = {
    "not found",      "not exist",       "n't exist",          "no such file",
    "cannot find",    "can't find",      "could not find",     "couldn't find",
    "unable to find", "please download", "failed to download", NULL,
};
static const char *const model_words[] = {"model", "weights", "checkpoint", NULL};
static const char *const outages[] = {
    "name or service not known",
    "temporary failure in name resolution",
    "network is unreachable",
    "nodename nor servname",
    "failed to establish a new connection",
    "localentrynotfounderror",
    "couldn't connect to 'http",
    "connection refused",
    NULL,
};

static const char *
model_file_in(const char *message)
{
	struct list words = text_split(message, " \t\n'\"`,()");

	LIST_EACH (word, words) {
		const char *bare = ends_with(word, ".") ? copy_bytes(word, strlen(word) - 1) : word;
		if (file_kind_of(bare) == FILE_MODEL)
			return file_name_in(bare);
	}
	return NULL;
}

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

json *
note_late_need(struct verdict_draft *draft, const json *failure)
{
	const char *message = text_trim(json_string_or(failure, "exception_message", ""));
	const char *id = json_string(failure, "node_id"), *type = json_string(failure, "node_type");
	const char *said = text_shorten(copy_bytes(message, strcspn(message, "\n")), MESSAGE_BYTES);
	const char *model = model_file_in(message);
	const char *file = named_file_in(message, prompt_inputs(draft->evidence->graph, id));
	json *needs = draft->verdict.needs, *need = NULL;

	if (any_word(contains, text_lower(draft->verdict.ending.traceback), outages))
		need = need_add(needs, NEED_NETWORK, type, "network, for");
	else if (!any_word(contains, text_lower(message), absences))
		return NULL;
	else if (model)
		need = need_add(needs, NEED_MODEL, model, NULL);
	else if (file)
		need = need_add(needs, NEED_FILE, file, NULL);
	else if (any_word(contains, text_lower(said), model_words) && !contains(said, "/"))
		need = need_add(needs, NEED_MODEL, strf("%s (\"%s\")", type, said), "weights of");
	if (need)
		need_locate(need, id, type, NULL);
	return need;
}

/* With no node to blame, anything made up may have been the cause. */
static bool
saw_made_up_data(const struct verdict_draft *draft)
{
	const json *affected = json_get(draft->evidence->supply, "affected");
	const char *id = draft->verdict.ending.node_id;

	return id ? json_includes(affected, id) : json_count(affected) > 0;
}

static void
call_inconclusive(struct verdict_draft *draft)
{
	if (saw_made_up_data(draft))
		ending_skip(&draft->verdict.ending, REASON_INCONCLUSIVE,
		            strf("on stand-ins, %s", text_or(draft->verdict.ending.error, "")));
}

static void
weigh_exception(struct verdict_draft *draft)
{
	const json *failure = evidence_first_event(draft->evidence, "execution_error");
	const char *malformed = malformed_input_of(draft, json_string(failure, "node_id"));

	if (exception_is_unavoidable(draft, failure))
		return;
	if (malformed)
		draft->verdict.ending.error = strf("%s\n%s", draft->verdict.ending.error, malformed);
	else if (note_late_need(draft, failure))
		ending_skip(&draft->verdict.ending, REASON_NEEDS, needs_sum_up(draft->verdict.needs));
	else
		call_inconclusive(draft);
}

static void
weigh_failure(struct verdict_draft *draft)
{
	enum reason reason = draft->verdict.ending.reason;

	if (draft->verdict.ending.fault != EXIT_PACK)
		return;
	if (reason == REASON_NODE_ERROR)
		weigh_exception(draft);
	/* A ui result that is no JSON ends the server whatever the data. */
	else if (reason == REASON_CRASHED ? !contains(draft->verdict.ending.error, "not JSON serializable")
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

void
weigh_stand_ins(struct verdict_draft *draft)
{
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
