/* Runs the chosen cases and workflows on the simulated GPU. What the deadline leaves out is written down. */
#ifndef CT_GPU_REPLAYING_H
#define CT_GPU_REPLAYING_H

#include "gpu/choosing.h"
#include "smoke/recorder.h"

void replay_cases(struct recorder *recorder, struct choice_of_cases *choice, double deadline);
/* Last, since its files take the place of the cases'. */
void replay_workflow(struct recorder *recorder, struct case_record record, double deadline);

#endif
