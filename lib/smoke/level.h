/* The smoke level, from the plan to its step. */
#ifndef CT_SMOKE_LEVEL_H
#define CT_SMOKE_LEVEL_H

#include "base/mem.h"

/* On the named nodes, or on all if there are none. Returns the exit code. */
int smoke_level_run(const struct list *named_nodes);

#endif
