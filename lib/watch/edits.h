/* Waiting for the author to change the pack. */
#ifndef CT_WATCH_EDITS_H
#define CT_WATCH_EDITS_H

#include "watch/snapshot.h"

/* During a round: whether code has changed since the snapshot, so that edits_await will return at once. */
bool edits_reach_code(const struct snapshot *snapshot);
/*
 * After a round: wait until files have changed and come to rest, and bring the snapshot up to date.
 * Returns those that are changed, new or gone; none on a stop signal.
 */
struct list edits_await(struct snapshot *snapshot);

#endif
