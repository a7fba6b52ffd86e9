/* The smoke level's step, from the run's cases.ndjson alone. */
#ifndef CT_SMOKE_RESULT_H
#define CT_SMOKE_RESULT_H

#include "judge/smoke.h"
#include "run/step.h"

/* Judge the file, save a workflow for each finding, and publish the step. Returns the exit code. */
int smoke_result_publish(struct step *step);
/* Into this folder of the run, one for each finding of a case, whose message then names it. */
void smoke_result_save_workflows(const struct smoke_verdict *verdict, const char *folder);
/* The facts nodes, executed_nodes, on_stand_ins and unchecked. */
void smoke_result_describe_nodes(const struct smoke_verdict *verdict, json *facts, bool speaks);

#endif
