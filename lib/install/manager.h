/*
 * requirements.txt as ComfyUI-Manager reads it up to 4.3, which is what ComfyUI pins: each line is one
 * argument of pip install.
 */
#ifndef CT_INSTALL_MANAGER_H
#define CT_INSTALL_MANAGER_H

#include "base/json.h"

#define OLDER_MANAGER "Manager up to 4.3"
#define NEWER_MANAGER "Manager 4.6"

struct manager_line {
	long number;
	const char *text; /* what pip is given */
	enum {
		LINE_INSTALLED,
		LINE_CUT, /* at a # in its address, and installed so */
		LINE_SKIPPED,
		LINE_SKIPPED_BY_NEWER, /* and installed by the older */
		LINE_FAILS,            /* which ends the install, before install.py */
	} outcome;
	const char *why;
	const char *newer; /* what NEWER_MANAGER does instead, as in "skips it"; NULL if the same */
};

/* Ends with {0}, after any line that fails. packages is {name: version}, of what is installed beforehand. */
struct manager_line *manager_read(const char *pack, const json *packages);

#endif
