/* Following a workflow through the prompts that it queues by itself, as one that works in batches does. */
#ifndef CT_JOB_CONTINUATION_H
#define CT_JOB_CONTINUATION_H

#include "base/json.h"

/* After follow_begin: follow the prompt and each later part, and write watched.json. Returns the outcome. */
const char *follow_to_end(const char *job, json *queued);

#endif
