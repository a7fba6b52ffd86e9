/* Which frontend a run has: the one that ComfyUI requires, or the plan's. */
#ifndef CT_INSTALL_FRONTEND_H
#define CT_INSTALL_FRONTEND_H

#include "run/installation.h"

#define FRONTEND_PACKAGE "comfyui-frontend-package"

/* The plan's frontend, if it names one, is unpacked beside the environment and given in server_args. */
void frontend_install(struct installation *install);
/* From "system" of /system_stats. NULL when the server does not tell. */
const char *frontend_of_server(const json *system);

#endif
