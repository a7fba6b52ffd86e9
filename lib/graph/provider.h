/* Whose node it is, when the server does not know its type. */
#ifndef CT_GRAPH_PROVIDER_H
#define CT_GRAPH_PROVIDER_H

#include "base/json.h"

/*
 * NULL for a node of the pack under test. Otherwise {partner, pack, url}, with null for what is not known.
 * saved is the node as the editor saved it, or NULL.
 */
json *provider_of(const char *type, const json *saved);
/* Whether a type looks like one of own, or has a mark that they share and that none of others has. */
bool name_resembles(const char *type, const struct list *own, const struct list *others);

#endif
