/* What takes the place of one output of another pack's node. */
#ifndef CT_SUPPLY_REPLACEMENT_H
#define CT_SUPPLY_REPLACEMENT_H

#include "graph/schema.h"
#include "supply/draft.h"

/*
 * A new value for an input that is linked to that output: a link to a core node, to what the node was
 * given, or a constant. NULL when only the other pack can make it. input may be NULL.
 */
json *replacement_for(struct supply_draft *draft, json *link, const struct input *input);

#endif
