/* Our Python scripts that need only the standard library, run by any recent Python. */
#ifndef CT_BASE_SCRIPT_H
#define CT_BASE_SCRIPT_H

#include "base/proc.h"

/*
 * The script is a data file, and argument may be NULL. False when it refuses its input: status 2, with
 * the cause on stdout. If no Python can run it, the program ends and names the purpose.
 */
bool script_run(const char *script, const char *argument, const char *purpose, struct capture *capture);

#endif
