/* The smoke level's step, from the run's cases.ndjson alone. */
#ifndef CT_SMOKE_RESULT_H
#define CT_SMOKE_RESULT_H

#include "run/step.h"

/* Judge the file, save a workflow for each finding, and publish the step. Returns the exit code. */
int smoke_result_publish(struct step *step);

#endif
