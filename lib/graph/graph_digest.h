/* Telling that two workflow files hold the same graph. */
#ifndef CT_GRAPH_GRAPH_DIGEST_H
#define CT_GRAPH_GRAPH_DIGEST_H

#include "graph/workflow_file.h"

/*
 * Equal for workflows of one format whose nodes have the same ids, types, modes, values and links. Layout,
 * titles, notes, versions, and values that the editor changes after each run make no difference.
 * NULL for a file that is no workflow.
 */
char *graph_digest(const struct workflow_file *file);

#endif
