/* Noticing what the author changes in the pack, and how far each change reaches. */
#ifndef CT_EDITS_H
#define CT_EDITS_H

#include "base/json.h"

/* Each includes those before it. */
enum reach {
	REACH_NOTHING,
	REACH_WORKFLOWS,
	REACH_PYTHON, /* the server must restart */
	REACH_FILES,  /* and the page reload */
	REACH_INSTALLATION,
};

struct survey {
	const char *pack, *config; /* absolute; config may be NULL */
	json *stamps;              /* of files and folders, by path in the pack */
};

struct edits {
	enum reach reach;
	struct list files; /* changed, new or gone; relative to the pack */
};

struct survey survey_take(const char *pack, const char *config);
/* Wait until files have changed and come to rest, and bring the survey up to date. A stop signal gives none.
 */
struct edits survey_await_edits(struct survey *survey);

#endif
