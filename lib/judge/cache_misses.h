/* Which nodes defeat ComfyUI's cache: a pure function of the evidence of a prompt queued twice in a row. */
#ifndef CT_JUDGE_CACHE_MISSES_H
#define CT_JUDGE_CACHE_MISSES_H

#include "judge/evidence.h"

/* The nodes that ran again although nothing that feeds them did, in the order of their start. */
struct list cache_miss_origins(const struct evidence *again);

#endif
