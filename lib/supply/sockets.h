/* The types of sockets, also of a node that the server does not know: as saved, or as its neighbours show. */
#ifndef CT_SUPPLY_SOCKETS_H
#define CT_SUPPLY_SOCKETS_H

#include "supply/draft.h"

/* The names of a node's inputs that are links. */
struct list sockets_linked(const struct supply_draft *draft, const char *id);
/* These give NULL for a type that is not known, or that may be anything. */
const char *socket_output_type(const struct supply_draft *draft, json *link);
const char *socket_input_type(const struct supply_draft *draft, const char *id, const char *input);
/* The saved name of the output that a link comes from, or NULL. */
const char *socket_output_name(const struct supply_draft *draft, json *link);

#endif
