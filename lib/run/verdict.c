#include "run/verdict.h"

#include "base/record.h"
#include "base/text.h"
#include "run/rundir.h"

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

/* clang-format off */
static const struct record_key ending_keys[] = {
	ENUM_KEY(ending, status, status_names), ENUM_KEY(ending, fault, fault_names),
	ENUM_KEY(ending, reason, reason_names), KEY(ending, error), KEY(ending, node_id), KEY(ending, node_type),
	KEY(ending, exception_type), KEY(ending, traceback), KEY(ending, file), KEY(ending, line), {0},
};

static const struct record_key verdict_keys[] = {
	KEY(verdict, evidence), KEY(verdict, findings), KEY(verdict, unchecked), KEY(verdict, duration_seconds),
	KEY(verdict, prompt_id), KEY(verdict, nodes), KEY(verdict, resources),
	KEY(verdict, needs), KEY(verdict, cuts), KEY(verdict, stand_ins),
	OPTIONAL_KEY(verdict, outputs), OPTIONAL_KEY(verdict, parts), OPTIONAL_KEY(verdict, observed),
	OPTIONAL_KEY(verdict, expectations), OPTIONAL_KEY(verdict, comparisons), OPTIONAL_KEY(verdict, waived), {0},
};
/* clang-format on */

struct ending
ending_load(const json *document)
{
	struct ending ending = {0};

	record_load(document, ending_keys, &ending);
	/* A fault that has no known name is ours. */
	ending.fault = fault_of(document);
	return ending;
}

struct verdict
verdict_load(json *document)
{
	struct verdict verdict = {json_string(document, "name"), ending_load(document), .document = document};

	record_load(document, verdict_keys, &verdict);
	return verdict;
}

struct verdict
verdict_of(const char *job)
{
	return verdict_load(json_load(job_path(job, "verdict.json")));
}

json *
ending_save(struct ending ending)
{
	return record_save(json_new_object(), ending_keys, &ending);
}

json *
verdict_save(const struct verdict *verdict)
{
	json *document = json_new_object();

	json_set_string(document, "name", verdict->name);
	record_save(document, ending_keys, &verdict->ending);
	return record_save(document, verdict_keys, verdict);
}

void
ending_skip(struct ending *ending, enum reason reason, const char *error)
{
	ending->status = STATUS_SKIPPED;
	ending->fault = EXIT_PASSED;
	ending->reason = reason;
	ending->error = error;
}

const char *
reason_name(enum reason reason)
{
	return text_or(reason_names[reason], "");
}

enum exit_code
verdict_exit_code(const struct verdict *verdict)
{
	if (verdict_has_passed(verdict) || verdict->ending.status == STATUS_SKIPPED)
		return EXIT_PASSED;
	return verdict->ending.fault == EXIT_PASSED ? EXIT_TOOL : verdict->ending.fault;
}

bool
verdict_has_passed(const struct verdict *verdict)
{
	return verdict->ending.status == STATUS_PASS;
}

bool
verdict_passed_on_stand_ins(const struct verdict *verdict)
{
	return verdict_has_passed(verdict) && json_count(verdict->stand_ins);
}

json *
verdict_peak(const struct verdict *verdict, const char *memory)
{
	return json_get(json_get(verdict->resources, memory), "peak");
}
