/* One run directory, made from the shards of a run. */
#ifndef CT_MERGE_JOIN_H
#define CT_MERGE_JOIN_H

#include "merge/shard.h"

/* Fill a new folder from shards that passed shards_check(), and report on it. Returns the run's exit code. */
enum exit_code shards_join(struct shard_runs shards, const char *folder);

#endif
