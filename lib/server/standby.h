/* For --watch, the server's keeper holds a Python that has already imported torch and the like. */
#ifndef CT_SERVER_STANDBY_H
#define CT_SERVER_STANDBY_H

#include "base/json.h"
#include "base/proc.h"
#include "run/installation.h"

/* Start one, in the place and environment of a server's command. Returns its process id, or 0. */
pid_t standby_prepare(const struct command *server, const struct installation *install);
/* Turn it into the server of this command. False when there is none. */
bool standby_take_over(const struct command *server, struct proc *process);
void standby_dismiss(void);

#endif
