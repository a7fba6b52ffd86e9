/* A second process with a browser of its own, which works at the same time as we do. */
#ifndef CT_EDITOR_WORKER_H
#define CT_EDITOR_WORKER_H

#include <sys/types.h>

#include "base/json.h"

/* The work sees a copy of our memory, and hands back what it returns. One at a time. */
void worker_start(json *(*work)(void *context), void *context);
/* If the work died, so do we, of the same cause. */
json *worker_finish(void);

#endif
