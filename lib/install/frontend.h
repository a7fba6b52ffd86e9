/* Which frontend a run has: the one that ComfyUI requires, or the plan's. */
#ifndef CT_INSTALL_FRONTEND_H
#define CT_INSTALL_FRONTEND_H

#include "base/json.h"

/*
 * Add frontend_version to the install's facts, which have the Python and its packages already. The plan's
 * frontend is unpacked beside the environment, and named to the server in server_args.
 */
void frontend_install(json *facts);
/* From "system" of /system_stats. NULL when the server does not tell. */
const char *frontend_of_server(const json *system);

#endif
