/* The long commands of an installation: their progress, their deadline, and whose fault a failure is. */
#ifndef CT_INSTALL_TASK_H
#define CT_INSTALL_TASK_H

#include "base/proc.h"

struct task {
	const char *doing; /* "installing requirements.txt" */
	struct command command;
	enum exit_code fault; /* whose a failure is, unless the network or the disk caused it */
	const char *remedy;   /* optional */
};

/* Run it within install_timeout, kill what it left running, and return its output. Failure ends the program.
 */
const char *task_run(struct task task);
/* The plan's install_timeout. */
double task_timeout(void);

#endif
