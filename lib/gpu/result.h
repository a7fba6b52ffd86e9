/* The gpu level's step, from its file of cases. */
#ifndef CT_GPU_RESULT_H
#define CT_GPU_RESULT_H

#include "run/step.h"

/* Returns the exit code. */
int gpu_result_publish(struct step *step);

#endif
