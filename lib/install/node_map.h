/* ComfyUI-Manager's map from node names to packs, which tells whose node a workflow lacks. */
#ifndef CT_INSTALL_NODE_MAP_H
#define CT_INSTALL_NODE_MAP_H

#include "base/mem.h"

/* Copy it into the workspace, and return that path. NULL when it cannot be had, which stops nothing. */
const char *node_map_install(const char *comfyui, const char *python);

#endif
