/* Where the threads and tasks of a server of ours are. Stacks come as an array of texts, or NULL. */
#ifndef CT_SERVER_STACKS_H
#define CT_SERVER_STACKS_H

#include <sys/types.h>

#include "base/json.h"

/* Ask the witness; or, if the server is too stuck to answer, its keeper. */
json *stacks_take(const char *url);
/* For the keeper: have the witness write them down, and wait a little until it has. */
void stacks_dump(pid_t server);
/* Those that were last written down in this boot. */
json *stacks_dumped(void);

#endif
