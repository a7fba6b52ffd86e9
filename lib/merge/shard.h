/* A run that is given to be merged: one shard of a lane, or all of it. It may have come from anywhere. */
#ifndef CT_MERGE_SHARD_H
#define CT_MERGE_SHARD_H

#include "run/installation.h"

struct shard_run {
	const char *name;          /* its folder, as the user wrote it */
	const char *branch, *lane; /* no lane: it has a problem, and may be of any */
	const char *problem;       /* why it cannot be merged, or NULL */
	long index, count;         /* 1 of 1 for a run without --shard */
	json *plan;
	const struct installation *install;
	struct list files; /* what its programs recorded, relative to the folder */
};

/* The runs of one branch and lane, in order of index. */
struct shard_runs {
	const struct shard_run *each;
	size_t count;
};

#define SHARD_EACH(shard, shards)                                                                            \
	for (const struct shard_run *shard = (shards).each; shard < (shards).each + (shards).count; shard++)

/* It has a problem unless the folder is a run directory in which nothing leads outside. */
struct shard_run shard_open(const char *name);
/* NULL unless it is one of shard->files, and JSON. */
json *shard_load(const struct shard_run *shard, const char *file);
/* Whether an entry of the plan's workflows is one of its own. */
bool shard_owns(const struct shard_run *shard, const json *workflow);

#endif
