/* steps/LEVEL.json: the result of one level. A program works on one at a time. */
#ifndef CT_RUN_STEP_H
#define CT_RUN_STEP_H

#include "run/finding.h"
#include "run/level.h"
#include "run/status.h"

/* A step as it is stored. One that is missing or unreadable has STATUS_BLOCKED, and nothing else. */
struct step_result {
	enum status status;
	enum exit_code fault;
	const char *error;
	double seconds;
	json *findings, *facts;
};

/* The step that this program is working on. */
struct step {
	enum level level;
	double started;
	json *findings;  /* an array, for finding_add */
	json *facts;     /* an object: what later programs and the report need to know */
	bool is_preview; /* no summary will have its findings */
};

/*
 * Remove the level's old result, its dependants' and the reports. From here on die publishes the
 * step as failed: through the pack's fault for EXIT_PACK, otherwise through ours.
 */
struct step *step_begin(enum level level);
/* NULL before that. */
struct step *step_in_hand(void);
/* Move the waived findings to the fact "waived". Finishing and skipping do this first. */
void step_apply_waivers(void);
/* Print the findings and publish the step: failed if one is an error, else passed. Returns the exit code. */
int step_finish(void);
/* Print the findings, none of which is an error, and publish the step as failed by the pack. */
int step_fail_with_findings(const char *error);
/* Print the findings and publish the step as skipped. Returns the exit code. */
int step_skip(const char *reason);
/* Publish it as failed, without a message of its own on stderr. Returns code. */
int step_fail(enum exit_code code, const char *error);

void step_retract(enum level level);
/* From and to the document of a step. */
struct step_result step_read(const json *step);
json *step_save(enum level level, struct step_result result);
struct step_result step_load(enum level level);
/* From any run directory. */
struct step_result step_load_from(const char *folder, enum level level);
/* The facts of a level that must have passed; otherwise the program ends and names the one to run. */
json *step_need(enum level level);

#endif
