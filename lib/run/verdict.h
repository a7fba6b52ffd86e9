/* jobs/NAME/verdict.json: how a workflow ended, and what was seen of it. */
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
	long line;
};

/* The fields have the names of the file's keys. A workflow in results.json has most of them too. */
struct verdict {
	const char *name;
	struct ending ending;
	json *evidence; /* the names of its sources */
	json *findings, *unchecked;
	double duration_seconds;
	const char *prompt_id;
	json *nodes, *resources, *needs, *cuts, *stand_ins, *outputs;
	json *parts;                               /* only if it queued its own continuation */
	json *observed;                            /* the ending before the expectations were checked */
	json *expectations, *comparisons, *waived; /* from that check */
	json *document;                            /* what it was loaded from */
};

/* These point into the document. Without one, the status is STATUS_BLOCKED and all else is empty. */
struct ending ending_load(const json *document);
struct verdict verdict_load(json *document);
/* Of a job of this run. */
struct verdict verdict_of(const char *job);
/* Both return a new object. */
json *ending_save(struct ending ending);
json *verdict_save(const struct verdict *verdict);

/* Where it ended stays. */
void ending_skip(struct ending *ending, enum reason reason, const char *error);
/* "" for REASON_NONE. */
const char *reason_name(enum reason reason);
/* 0 for a pass, and for a workflow that was skipped. */
enum exit_code verdict_exit_code(const struct verdict *verdict);
bool verdict_has_passed(const struct verdict *verdict);
bool verdict_passed_on_stand_ins(const struct verdict *verdict);
/* In GiB, of "ram" or "vram"; NULL unless it was measured. */
json *verdict_peak(const struct verdict *verdict, const char *memory);

#endif
