/* The nodes that a workflow puts to use, and the values that it saves for them. */
#ifndef CT_COVER_USES_H
#define CT_COVER_USES_H

#include "base/json.h"

/*
 * Add each to uses, which is {type: [{node, is_api, outer}]}. Muted and bypassed nodes are left out, with
 * all that lies inside them. outer holds the values of subgraphs and groups, which may override a node's own.
 */
void uses_collect(json *uses, json *workflow, bool is_api);

/* The better answer is the greater. */
enum saved {
	SAVED_NOT,
	SAVED_PERHAPS, /* the value is there, and which input it belongs to cannot be told */
	SAVED_SURELY,
};

/* uses are those of one type. schema is that type's entry in /object_info, or NULL. */
enum saved saved_in(const json *uses, const json *schema, const char *input, json *value);

#endif
