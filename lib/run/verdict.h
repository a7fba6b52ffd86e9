/* jobs/NAME/verdict.json: how a workflow ended. The evidence that it lists beside that stays JSON. */
#ifndef CT_RUN_VERDICT_H
#define CT_RUN_VERDICT_H

#include "run/status.h"

/* The manual explains each by its name. */
enum reason {
	REASON_NONE,
	REASON_REJECTED,
	REASON_INVALID,
	REASON_BAD_RESULT,
	REASON_MISSING_OUTPUT,
	REASON_NODE_ERROR,
	REASON_INTERRUPTED,
	REASON_CRASHED,
	REASON_WORKER_DEAD,
	REASON_TIMEOUT,
	REASON_OUTPUT_DROPPED,
	REASON_CACHED,
	REASON_BLOCKED,
	REASON_NO_EVIDENCE,
	REASON_BROKEN_OUTPUT,
	REASON_UNEXPECTED,
	/* Why a workflow that was tried is skipped. */
	REASON_NEEDS,
	REASON_INCONCLUSIVE,
	REASON_KNOWN_BROKEN,
};

/* A pass has nothing but its status. */
struct ending {
	enum status status;
	enum exit_code fault;
	enum reason reason;
	const char *error;
	/* Where, as far as that is known. */
	const char *node_id, *node_type, *exception_type, *traceback, *file;
	int line;
};

/* The fields have the names of the file's keys. */
struct verdict {
	const char *name;
	struct ending ending;
	json *evidence; /* the names of its sources */
	json *findings, *unchecked;
	double duration_seconds;
	const char *prompt_id;
	json *nodes, *resources, *needs, *cuts, *stand_ins;
};

json *verdict_save(const struct verdict *verdict);
struct ending ending_load(const json *verdict);
void ending_save(json *verdict, struct ending ending);
/* Where it ended stays. */
void ending_skip(struct ending *ending, enum reason reason, const char *error);

/* NULL for REASON_NONE. */
const char *reason_name(enum reason reason);
enum reason reason_of(const json *verdict);

/* 0 for a pass, and for a workflow that was skipped. */
int verdict_exit_code(const json *verdict);
bool verdict_has_passed(const json *verdict);
bool verdict_is_skipped(const json *verdict);
/* Whether a verdict, or a workflow in results.json, is a pass that rests on stand-ins. */
bool verdict_passed_on_stand_ins(const json *verdict);

#endif
