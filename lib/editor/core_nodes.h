/* ComfyUI's own nodes, as a page without the pack's scripts saves them. */
#ifndef CT_EDITOR_CORE_NODES_H
#define CT_EDITOR_CORE_NODES_H

#include "javascript/served.h"

/* From an earlier run, if nothing that decides them has changed since. */
json *core_nodes_without_pack(const char *server, const struct served *served);

#endif
