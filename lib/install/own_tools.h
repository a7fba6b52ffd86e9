/* Packages that ct itself uses. They stay out of the environment, where the pack would see them. */
#ifndef CT_INSTALL_OWN_TOOLS_H
#define CT_INSTALL_OWN_TOOLS_H

#include "run/installation.h"

/* Copy them into the workspace, and note where. One that cannot be had stops nothing. */
void own_tools_install(struct installation *install);

#endif
