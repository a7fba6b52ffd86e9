/* The node types of the run's server, as ct-register recorded them. */
#ifndef CT_GRAPH_REGISTERED_H
#define CT_GRAPH_REGISTERED_H

#include "base/json.h"

/* object_info.json, read once. Without it the program ends, and names ct-register. */
json *registered_schemas(void);
/* NULL for a type that the server does not know. */
json *registered_schema(const char *type);
/* Whether the pack under test registered it. Takes NULL. */
bool is_pack_node(const char *type);

#endif
