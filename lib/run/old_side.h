/* Under --since, the run of the old revision, and what it found. */
#ifndef CT_RUN_OLD_SIDE_H
#define CT_RUN_OLD_SIDE_H

#include "run/finding.h"
#include "run/verdict.h"

/* Where ct-since --old-side puts that run's records. */
char *old_side_folder(void);
/* Whether this run has one. */
bool old_side_is_there(void);

/* A new array with all that a run's results.json has not waived. Each names its level or workflow in of. */
json *findings_of_run(const char *folder);
/* Mark those that are among the old ones as is_old. Each old one serves once, and is then removed. */
void findings_match(json *old, json *findings, const char *workflow);
/* The same with this run's old side, and a waiver for each. */
void old_side_excuse(json *findings, const char *workflow);
/* Whether the workflow failed there for the same reason, in the same node. */
bool old_side_failed_alike(const struct verdict *verdict);

#endif
