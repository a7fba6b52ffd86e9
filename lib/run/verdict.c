#include "run/verdict.h"

#include "base/text.h"

static const char *const reason_names[] = {
    [REASON_REJECTED] = "rejected",
    [REASON_INVALID] = "invalid",
    [REASON_BAD_RESULT] = "bad_result",
    [REASON_MISSING_OUTPUT] = "missing_output",
    [REASON_NODE_ERROR] = "node_error",
    [REASON_INTERRUPTED] = "interrupted",
    [REASON_CRASHED] = "crashed",
    [REASON_WORKER_DEAD] = "worker_dead",
    [REASON_TIMEOUT] = "timeout",
    [REASON_OUTPUT_DROPPED] = "output_dropped",
    [REASON_CACHED] = "cached",
    [REASON_BLOCKED] = "blocked",
    [REASON_NO_EVIDENCE] = "no_evidence",
    [REASON_BROKEN_OUTPUT] = "broken_output",
    [REASON_UNEXPECTED] = "unexpected",
    [REASON_NEEDS] = "needs",
    [REASON_INCONCLUSIVE] = "inconclusive",
    [REASON_KNOWN_BROKEN] = "known_broken",
};

const char *
reason_name(enum reason reason)
{
	return reason_names[reason];
}

enum reason
reason_of(const json *verdict)
{
	for (enum reason reason = REASON_NONE + 1; reason < COUNT(reason_names); reason++)
		if (same(json_string(verdict, "reason"), reason_names[reason]))
			return reason;
	return REASON_NONE;
}

/* A copy, since saving replaces the string that it came from. */
static const char *
field(const json *verdict, const char *key)
{
	return json_string(verdict, key) ? copy_string(json_string(verdict, key)) : NULL;
}

struct ending
ending_load(const json *verdict)
{
	return (struct ending){
	    .status = status_of(verdict),
	    .fault = fault_of(verdict),
	    .reason = reason_of(verdict),
	    .error = field(verdict, "error"),
	    .node_id = field(verdict, "node_id"),
	    .node_type = field(verdict, "node_type"),
	    .exception_type = field(verdict, "exception_type"),
	    .traceback = field(verdict, "traceback"),
	    .file = field(verdict, "file"),
	    .line = (int)json_number(verdict, "line"),
	};
}

void
ending_save(json *verdict, struct ending ending)
{
	json_set_string(verdict, "status", status_name(ending.status));
	fault_set(verdict, ending.fault);
	json_set_string(verdict, "reason", reason_name(ending.reason));
	json_set_string(verdict, "error", ending.error);
	json_set_string(verdict, "node_id", ending.node_id);
	json_set_string(verdict, "node_type", ending.node_type);
	json_set_string(verdict, "exception_type", ending.exception_type);
	json_set_string(verdict, "traceback", ending.traceback);
	json_set_string(verdict, "file", ending.file);
	json_set(verdict, "line", ending.line ? json_object_new_int(ending.line) : NULL);
}

void
ending_skip(struct ending *ending, enum reason reason, const char *error)
{
	ending->status = STATUS_SKIPPED;
	ending->fault = EXIT_PASSED;
	ending->reason = reason;
	ending->error = error;
}

json *
verdict_save(const struct verdict *verdict)
{
	json *saved = json_new_object();

	json_set_string(saved, "name", verdict->name);
	ending_save(saved, verdict->ending);
	json_set(saved, "evidence", json_share(verdict->evidence));
	json_set(saved, "findings", json_share(verdict->findings));
	json_set(saved, "unchecked", json_share(verdict->unchecked));
	json_set_number(saved, "duration_seconds", verdict->duration_seconds);
	json_set_string(saved, "prompt_id", verdict->prompt_id);
	json_set(saved, "nodes", json_share(verdict->nodes));
	json_set(saved, "resources", json_share(verdict->resources));
	json_set(saved, "needs", json_share(verdict->needs));
	json_set(saved, "cuts", json_share(verdict->cuts));
	json_set(saved, "stand_ins", json_share(verdict->stand_ins));
	return saved;
}

int
verdict_exit_code(const json *verdict)
{
	if (verdict_has_passed(verdict) || verdict_is_skipped(verdict))
		return EXIT_PASSED;
	return fault_of_failed(verdict);
}

bool
verdict_has_passed(const json *verdict)
{
	return status_of(verdict) == STATUS_PASS;
}

bool
verdict_is_skipped(const json *verdict)
{
	return status_of(verdict) == STATUS_SKIPPED;
}

bool
verdict_passed_on_stand_ins(const json *verdict)
{
	return verdict_has_passed(verdict) && json_count(json_get(verdict, "stand_ins"));
}
