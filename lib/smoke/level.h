/* The smoke level, from the plan to its step. */
#ifndef CT_SMOKE_LEVEL_H
#define CT_SMOKE_LEVEL_H

#include "base/mem.h"

/* On the cases of a file; or else on the named nodes, or on all. Returns the exit code. */
int smoke_level_run(struct list named, const char *replayed);

#endif
