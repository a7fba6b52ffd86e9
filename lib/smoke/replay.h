/* Runs the cases of an earlier cases.ndjson again, in their order and with no budget. */
#ifndef CT_SMOKE_REPLAY_H
#define CT_SMOKE_REPLAY_H

#include "smoke/recorder.h"

/* A file that cannot be read whole, or has no case of these nodes, is a usage error. */
struct buf replay_load(const char *path, const json *nodes);
/* Says which cases end otherwise than the file has it. */
void replay_run(struct recorder *recorder, struct buf text);

#endif
