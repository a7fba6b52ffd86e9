/* Looking through whole folders for workflows, among JSON and pictures of every other kind. */
#ifndef CT_PLAN_SEARCH_H
#define CT_PLAN_SEARCH_H

#include "base/json.h"

struct sighting {
	json *workflow; /* NULL unless the file plainly holds one. The caller frees it. */
	bool is_api;
	bool is_damaged; /* it has the keys of one, and cannot be read */
};

/* By its extension. */
bool search_is_picture(const char *file);
/* Reads only JSON and PNG, and of a picture no pixels. */
struct sighting search_look_at(const char *path);
bool search_is_json_workflow(const char *path);
/* The pack's files, less those that are hidden, are other people's, or were written by ct. */
struct list search_own_files(const char *pack);
/*
 * The JSON workflows, also those that git ignores, as paths within the pack. folders are names at its top,
 * which may be written there in any letter case.
 */
struct list search_for_workflows(const char *pack, const struct list *folders);

#endif
