/* The nodes that a workflow puts to use. */
#ifndef CT_COVER_USES_H
#define CT_COVER_USES_H

#include "base/json.h"

/*
 * Add each to uses, which is {type: [{node, is_api, outer}]}. Muted and bypassed nodes are left out, with
 * all that lies inside them. outer holds the values of subgraphs and groups, which may override a node's own.
 */
void uses_collect(json *uses, json *workflow, bool is_api);

#endif
