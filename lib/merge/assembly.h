/* One run directory, made from the shards of a run. */
#ifndef CT_MERGE_ASSEMBLY_H
#define CT_MERGE_ASSEMBLY_H

#include "merge/shard.h"

/* Fill a new folder from shards that met no objection, and report on it. Returns the run's exit code. */
enum exit_code assemble_run(struct shard_runs shards, const char *folder);

#endif
