/* requirements.txt as ComfyUI-Manager 4.2.2 reads it: each line is one argument of pip install. */
#ifndef CT_INSTALL_MANAGER_H
#define CT_INSTALL_MANAGER_H

#include "base/json.h"

struct manager_line {
	long number;
	const char *text; /* what pip is given */
	enum {
		LINE_INSTALLED,
		LINE_CUT, /* at a # in its address, and installed so */
		LINE_SKIPPED,
		LINE_FAILS, /* which ends the install, before install.py */
	} outcome;
	const char *why;
};

/* Ends with {0}, after any line that fails. packages is {name: version}, of what is installed beforehand. */
struct manager_line *manager_read(const char *pack, const json *packages);

#endif
