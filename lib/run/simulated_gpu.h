/* Which of a run's servers believe in a GPU that is not there. */
#ifndef CT_RUN_SIMULATED_GPU_H
#define CT_RUN_SIMULATED_GPU_H

#include <stdbool.h>

/* The fact of a registration that the pack passed only there. All later levels then run there too. */
#define LOADS_ONLY_ON_GPU "loads_only_on_gpu"

/* For the level in hand. */
bool simulated_gpu_is_due(void);

#endif
