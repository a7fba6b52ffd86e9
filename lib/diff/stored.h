/* Two stored runs, and how they differ apart from the pack's nodes. */
#ifndef CT_DIFF_STORED_H
#define CT_DIFF_STORED_H

#include "diff/interface.h"
#include "run/installation.h"
#include "run/plan_record.h"

struct stored_run {
	const char *folder;
	const struct plan *plan;
	const struct installation *install;
	struct interface interface; /* all NULL unless registration passed */
};

/* A folder that is no run of our format ends the program. */
struct stored_run stored_run_open(const char *folder);
/* Verdicts, versions, time and memory. */
void stored_runs_compare(const struct stored_run *old, const struct stored_run *new, json *changes);

#endif
