/* Overlays, which set aside what a pack writes to the environment and the models. adr/0012 has the reasons.
 */
#ifndef CT_PROTECT_OVERLAY_H
#define CT_PROTECT_OVERLAY_H

#include <stdbool.h>

/* In the workspace: the run's environment, and all that protects it and the models. */
#define WORKSPACE_VENV "env"
#define WORKSPACE_PROTECTION "protection"

/* Whether this machine lets us mount one in the workspace. */
bool overlay_is_possible(void);
/* In mounts of this process's own. */
bool overlay_mount_venv(void);
/* A folder or a file, after sys_private_mounts. */
void overlay_mount_model(const char *place);
/* Once such a process has ended, make its writes part of the environment, by replacing files. */
void overlay_apply_changes(void);

#endif
