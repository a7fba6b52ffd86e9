/* An input that lacks its file. */
#ifndef CT_SUPPLY_SLOT_H
#define CT_SUPPLY_SLOT_H

#include "graph/schema.h"
#include "supply/draft.h"

struct slot {
	struct supply_draft *draft;
	json *need;
	const char *id, *input;
	const char *name; /* the file's own, made safe */
	const struct input *schema;
};

void slot_set_value(const struct slot *slot, const char *value);
/* Returns the record of it, or NULL if the node itself stands in. */
json *slot_stand_in(const struct slot *slot, const char *how);
const char *with_extension(const char *name, const char *extension);

#endif
