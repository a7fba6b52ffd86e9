/* The nodes of a workflow in the editor's format, through its subgraphs and group nodes. */
#ifndef CT_GRAPH_EDITOR_FILE_H
#define CT_GRAPH_EDITOR_FILE_H

#include "base/json.h"

/*
 * outer is an array of the values saved on the subgraphs or groups that hold the node, which may override
 * its own; NULL at the top. It is whole only once the walk is over, so share it to keep it.
 */
typedef void editor_visitor(void *context, json *node, json *outer);

/*
 * Visit each node that is neither muted nor bypassed. A node that stands for a subgraph or a group is not
 * visited, but those inside it are: once, however often it is used.
 */
void editor_walk(const json *workflow, editor_visitor *visit, void *context);
/* A new array of the nodes that editor_walk visits. */
json *editor_active_nodes(const json *workflow);
/* The saved node for an id of the prompt, such as "6" or "17:6"; NULL if there is none. Borrowed. */
json *editor_node_at(const json *workflow, const char *prompt_id);
/* Its id within its own graph; "" if it has none. */
const char *editor_node_id(const json *node);
/* Its saved entry for an input, or NULL. */
json *editor_node_input(const json *node, const char *name);

#endif
