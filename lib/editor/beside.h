/* Work that a process and a browser of its own do, while we do ours. */
#ifndef CT_EDITOR_BESIDE_H
#define CT_EDITOR_BESIDE_H

#include <sys/types.h>

#include "base/json.h"

/* The work sees a copy of our memory, and hands back what it returns. One at a time. */
void beside_start(json *(*work)(void *context), void *context);
/* If the work died, so do we, of the same cause. */
json *beside_finish(void);

#endif
