/* A run that is given to be merged: one shard of a lane, or all of it. It may have come from anywhere. */
#ifndef CT_MERGE_SHARD_H
#define CT_MERGE_SHARD_H

#include "base/json.h"

struct share {
	const char *name;          /* its folder, as the user wrote it */
	const char *branch, *lane; /* no lane: it has a problem, and may be of any */
	const char *problem;       /* why it cannot be merged, or NULL */
	long index, count;         /* 1 of 1 for a run without --shard */
	json *plan;
	struct list files; /* what its programs recorded, relative to the folder */
};

/* The runs of one branch and lane, in order of index. */
struct shares {
	const struct share *each;
	size_t count;
};

#define SHARE_EACH(share, shares)                                                                            \
	for (const struct share *share = (shares).each; share < (shares).each + (shares).count; share++)

/* It has a problem unless the folder is a run directory in which nothing leads outside. */
struct share share_open(const char *name);
/* NULL unless it is one of share->files, and JSON. */
json *share_load(const struct share *share, const char *file);
/* Whether an entry of the plan's workflows was dealt to it. */
bool share_owns(const struct share *share, const json *workflow);

#endif
