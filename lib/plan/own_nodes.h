/* Whether a workflow uses a pack's nodes, as far as its source tells before anything is installed. */
#ifndef CT_PLAN_OWN_NODES_H
#define CT_PLAN_OWN_NODES_H

#include "base/json.h"

struct own_nodes {
	struct list pack_names; /* of its folder and its project */
	json *words;            /* {a string or a class in its Python: true} */
	struct list classes;    /* those of files that define nodes */
};

/* files are paths within the pack. project may be NULL. */
struct own_nodes own_nodes_read(const char *pack, const char *project, const struct list *files);
/* Errs towards true, and counts a node that the pack seems to have dropped. */
bool own_nodes_are_used(const struct own_nodes *own, const json *workflow, bool is_api);

#endif
