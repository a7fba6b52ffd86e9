/* The verdict on one workflow: a pure function of the recorded evidence. ct-findings(7) has the rules. */
#ifndef CT_JUDGE_WORKFLOW_H
#define CT_JUDGE_WORKFLOW_H

#include "judge/evidence.h"
#include "run/verdict.h"

/* verdict.json, but for its name and its outputs. */
struct verdict judge_workflow(const struct evidence *evidence);
/* For a workflow that queued its own continuation: add the later verdicts. The first to go wrong decides. */
void judge_parts(struct verdict *verdict, const struct verdict *parts, size_t count);

#endif
