/* What a run came to: each planned level and workflow, and the whole, judged by the files that are there. */
#ifndef CT_REPORT_OUTCOME_H
#define CT_REPORT_OUTCOME_H

#include "run/status.h"

/* The reason of a node that ComfyUI can never run, which therefore does not count. */
#define NODE_HAS_NO_OUTPUTS "no_outputs"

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
	json *lines;      /* as in lines.json, or NULL */
	bool nothing_ran; /* and that alone keeps the run from passing */
	bool unfinished;  /* something is missing, and no failure accounts for it */
	enum exit_code exit_code;
};

struct run_outcome outcome_of_run(void);
/* And hold a run that has passed so far to [test.coverage] lines. */
void outcome_add_lines(struct run_outcome *run, json *lines);
/* Whether a step or a verdict blames nobody, and has no error among its findings. */
bool is_faultless(const json *record);

#endif
