/* What a run came to: each planned level and workflow, and the whole, judged by the files that are there. */
#ifndef CT_REPORT_OUTCOME_H
#define CT_REPORT_OUTCOME_H

#include "base/json.h"

enum status {
	STATUS_BLOCKED, /* it was due, and has no result */
	STATUS_SKIPPED, /* left out on purpose */
	STATUS_FAIL,
	STATUS_PASS,
};

struct outcome {
	enum status status;
	enum exit_code fault; /* EXIT_PASSED unless it failed */
	const char *error;    /* why it failed, was skipped or did not run */
	json *planned;        /* its entry in the plan */
	json *record;         /* its step or verdict; NULL without a sound one */
};

struct run_outcome {
	struct outcome *levels, *workflows; /* in the plan's order */
	size_t level_count, workflow_count;
	const char *stopped;
	json *troubles;
	bool nothing_ran; /* and that alone keeps the run from passing */
	bool unfinished;  /* something is missing, and no failure accounts for it */
	enum exit_code exit_code;
};

struct run_outcome outcome_of_run(void);
const char *status_name(enum status status);
/* "pack", "usage" or "tool"; NULL for EXIT_PASSED. */
const char *fault_name(enum exit_code fault);
/* The pack is blamed only by name. */
enum exit_code fault_named(const char *name);

#endif
