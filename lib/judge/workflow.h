/* The verdict on one workflow: a pure function of the recorded evidence. ct-findings(7) has the rules. */
#ifndef CT_JUDGE_WORKFLOW_H
#define CT_JUDGE_WORKFLOW_H

#include "judge/evidence.h"

/* verdict.json, but for its name and its outputs. */
json *judge_workflow(const struct evidence *evidence);

#endif
