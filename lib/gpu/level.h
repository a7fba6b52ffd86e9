/* The gpu level, from the plan to its step. */
#ifndef CT_GPU_LEVEL_H
#define CT_GPU_LEVEL_H

#include "base/mem.h"

/* On the cases of the named nodes; or on all, and the workflows. Returns the exit code. */
int gpu_level_run(struct list named);

#endif
