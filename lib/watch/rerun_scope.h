/* How much of a run an edit puts in doubt. */
#ifndef CT_WATCH_RERUN_SCOPE_H
#define CT_WATCH_RERUN_SCOPE_H

#include "base/mem.h"

/* Each includes those before it. */
enum rerun_scope {
	RERUN_WORKFLOWS,
	RERUN_REFERENCES, /* every workflow runs again */
	RERUN_PYTHON,     /* the server must restart */
	RERUN_FILES,      /* and the page reload */
	RERUN_INSTALLATION,
};

/* The furthest of these files, by the plan and the install from before they changed. */
enum rerun_scope rerun_scope_of(const struct list *files);

#endif
