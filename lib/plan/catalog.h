/* Finding a pack's workflow files, and naming them. Paths are relative to the pack. */
#ifndef CT_PLAN_CATALOG_H
#define CT_PLAN_CATALOG_H

#include "base/json.h"

struct catalog {
	const char *pack;
	struct list files;
	json *names; /* {file: its name in the run} */
	json *taken; /* the stems of files in the run directory, in lower case */
};

/*
 * The JSON files in the pack's workflow folders, in order of path. If none is a workflow, also the workflows
 * in their subfolders and in tests/, in any letter case.
 */
struct catalog catalog_discover(const char *pack);
/* The same without the search. */
struct catalog catalog_of_usual_places(const char *pack);
/*
 * The files that a stem, file name, path in the pack or name in the run stands for. One that lies
 * outside the workflow folders joins the catalog.
 */
struct list catalog_find(struct catalog *catalog, const char *wanted);
/* The same or, failing that, those of a folder or a glob. With searches, workflows that lie elsewhere join
 * too. */
struct list catalog_match(struct catalog *catalog, const char *wanted, bool searches);
/* The remedy for a name that stands for none. */
char *catalog_suggest(const struct catalog *catalog, const char *wanted);
/* Safe as a file name or an operand, and distinct even where the file system ignores case. */
const char *catalog_name(const struct catalog *catalog, const char *file);

#endif
