/* From a watched workflow to its verdict: fetch the history, load the evidence, judge, save outputs. */
#ifndef CT_JOB_GATHER_H
#define CT_JOB_GATHER_H

#include "judge/evidence.h"
#include "run/verdict.h"

/* Returns the verdict, which is the caller's to publish, and fills in the evidence behind it. */
struct verdict gather_verdict(const char *job, struct evidence *evidence);
/* The verdict as things stand, and the history behind it. Nothing is written or changed. */
struct verdict gather_forecast(const char *workflow, json **history_entry);

#endif
