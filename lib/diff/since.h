/* The two runs of ct-diff --since. */
#ifndef CT_DIFF_SINCE_H
#define CT_DIFF_SINCE_H

#include "base/mem.h"

/* Register the pack at a revision, and as it is now. Returns the run directories, which go when we exit. */
struct list since_make_runs(const char *pack, const char *revision);

#endif
