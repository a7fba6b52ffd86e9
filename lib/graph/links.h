/* The links of a prompt in the API's format. A set of nodes is an object with their ids as keys. */
#ifndef CT_GRAPH_LINKS_H
#define CT_GRAPH_LINKS_H

#include "base/json.h"

json *link_new(const char *source, size_t slot);
/* The id of the node that a value is linked to; NULL when it is no link. */
const char *link_source(json *value);
size_t link_slot(const json *link);
json *prompt_inputs(const json *prompt, const char *id);
const char *prompt_type(const json *prompt, const char *id);
/* A new set: these nodes, and all that feeds them. */
json *prompt_upstream(const json *prompt, const json *nodes);
/* The same for one node. */
json *prompt_upstream_of(const json *prompt, const char *id);
/* A new set: these nodes, and all that they feed. */
json *prompt_downstream(const json *prompt, const json *nodes);
/* Whether any node is linked to this one; with a slot of 0 or more, to that output. */
bool prompt_uses(const json *prompt, const char *id, long slot);

#endif
