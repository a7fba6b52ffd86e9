/* The results that shards have for one level, joined into the result of the whole. */
#ifndef CT_MERGE_STEPS_H
#define CT_MERGE_STEPS_H

#include "merge/shard.h"
#include "run/level.h"

/* It failed if it failed in any shard. Otherwise it has no result, NULL, unless it has one in each. */
json *steps_join(struct shard_runs shards, enum level level);

#endif
