/* Running the commands that run/level.h lists for a level. */
#ifndef CT_DRIVE_COMMANDS_H
#define CT_DRIVE_COMMANDS_H

#include "run/level.h"

/* On these workflows, or on all if there are none. Stops at the first that does not do its work. */
bool commands_run(enum level level, const struct level_command *commands, const struct list *workflows);

#endif
