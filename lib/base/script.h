/* Our Python scripts that need only the standard library, run by any recent Python. */
#ifndef CT_BASE_SCRIPT_H
#define CT_BASE_SCRIPT_H

#include "base/proc.h"

struct script {
	const char *name;     /* of a data file */
	const char *argument; /* may be NULL */
	const char *purpose;  /* named as the program ends, if no Python can run it */
	const char *python;   /* to try first; may be NULL */
};

/* False when it refuses its input: status 2, with the cause on stdout. */
bool script_run(struct script script, struct capture *capture);

#endif
