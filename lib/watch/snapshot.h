/* The state of every file that a run reads, to tell later which have changed. */
#ifndef CT_WATCH_SNAPSHOT_H
#define CT_WATCH_SNAPSHOT_H

#include "base/json.h"

/* A file goes by its path in the pack, or by its absolute path if it lies elsewhere. */
struct snapshot {
	const char *pack;  /* absolute */
	struct list named; /* what the plan reads even where git ignores it; absolute */
	json *stamps;
	json *members; /* the files that an install copies */
};

/* Of the plan's pack. */
struct snapshot snapshot_begin(void);
/* Cover what a new plan names, without losing sight of changes made meanwhile. */
void snapshot_follow_plan(struct snapshot *snapshot);
/* The same places, as they are now. */
struct snapshot snapshot_retake(const struct snapshot *snapshot);
void snapshot_free(struct snapshot *snapshot);
char *snapshot_path(const struct snapshot *snapshot, const char *file);
/* The files that are changed, new or gone. */
struct list snapshot_compare(const struct snapshot *before, const struct snapshot *after);

/* Quick, but it knows only the recorded files and their folders. counts may be NULL, for all. */
bool snapshot_seems_outdated(const struct snapshot *snapshot, bool (*counts)(const char *file));
/* Misses nothing, and costs a new snapshot. */
bool snapshot_is_outdated(const struct snapshot *snapshot);

#endif
