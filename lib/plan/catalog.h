/* Finding a pack's workflow files, and naming them. Paths are relative to the pack. */
#ifndef CT_PLAN_CATALOG_H
#define CT_PLAN_CATALOG_H

#include "base/json.h"

struct catalog {
	const char *pack;
	struct list files;  /* the main ones, which a list of the config looks at first */
	struct list others; /* the workflows that were found besides, the likeliest first */
	json *left_out;     /* {one of the others: why it is no example} */
	json *names;        /* {file: its name in the run} */
	json *taken;        /* the stems of files in the run directory, in lower case */
};

/* The JSON files in the pack's workflow folders, in order of path. */
struct catalog catalog_of_usual_places(const char *pack);
/*
 * Search the whole pack for others. With promotes, and if no file of the catalog is a workflow, those of the
 * likeliest place that has any become main ones. project is the pack's name in the registry, or NULL.
 */
void catalog_search(struct catalog *catalog, const char *project, bool promotes);
/* Do this as late as can be, so that the main ones get the plainest names. */
void catalog_name_others(struct catalog *catalog);
/*
 * The files that a stem, file name, path in the pack or name in the run stands for. One that lies
 * outside the workflow folders joins the catalog.
 */
struct list catalog_find(struct catalog *catalog, const char *wanted);
/* The same or, failing that, those of a folder or a glob. With searches, workflows that lie elsewhere join
 * too. */
struct list catalog_match(struct catalog *catalog, const char *wanted, bool searches);
/* The others that a name, folder or glob stands for; those that are left out only if it means no other. */
struct list catalog_match_others(struct catalog *catalog, const char *wanted);
/* The remedy for a name that stands for none. */
char *catalog_suggest(const struct catalog *catalog, const char *wanted);
/* Safe as a file name or an operand, and distinct even where the file system ignores case. */
const char *catalog_name(const struct catalog *catalog, const char *file);

#endif
