/* Runs of one lane that differ in ComfyUI, the frontend or Python each get a column of the site. */
#ifndef CT_MERGE_COLUMN_H
#define CT_MERGE_COLUMN_H

#include "merge/shard.h"

/*
 * Set each run's lane to the name of its column. held has the site's columns as {branch, lane, plan}.
 * The first column of a lane has the lane's name, and so its address.
 */
void columns_assign(struct shard_run *runs, size_t count, const json *held);

#endif
