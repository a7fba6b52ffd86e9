/* The state of every file that a run reads, to tell later which have changed. */
#ifndef CT_WATCH_SNAPSHOT_H
#define CT_WATCH_SNAPSHOT_H

#include "base/json.h"

/* A file goes by its path in the pack, or by its absolute path if it lies elsewhere. */
struct survey {
	const char *pack;  /* absolute */
	struct list named; /* what the plan reads even where git ignores it; absolute */
	json *stamps;
	json *members; /* the files that an install copies */
};

/* Of the plan's pack. */
struct survey survey_begin(void);
/* Cover what a new plan names, without losing sight of changes made meanwhile. */
void survey_follow_plan(struct survey *survey);
/* The same places, as they are now. */
struct survey survey_retake(const struct survey *survey);
void survey_free(struct survey *survey);
char *survey_path(const struct survey *survey, const char *file);
/* The files that are changed, new or gone. */
struct list survey_compare(const struct survey *before, const struct survey *after);

/* Quick, but it knows only the surveyed files and their folders. */
bool survey_seems_outdated(const struct survey *survey);
/* Misses nothing, and costs a new survey. */
bool survey_is_outdated(const struct survey *survey);

#endif
