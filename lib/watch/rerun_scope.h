/* How much of a run an edit puts in doubt. */
#ifndef CT_WATCH_RERUN_SCOPE_H
#define CT_WATCH_RERUN_SCOPE_H

#include "base/mem.h"

/* Each includes those before it. */
enum reach {
	REACH_WORKFLOWS,
	REACH_PYTHON, /* the server must restart */
	REACH_FILES,  /* and the page reload */
	REACH_INSTALLATION,
};

/* The furthest of these files, by the plan and the install from before they changed. */
enum reach reach_of(const struct list *files);

#endif
