#include "supply/slot.h"

#include "base/text.h"
#include "graph/links.h"
#include "run/need.h"

void
slot_set_value(const struct slot *slot, const char *value)
{
	json_set_string(prompt_inputs(slot->draft->prompt, slot->id), slot->input, value);
}

json *
slot_stand_in(const struct slot *slot, const char *how)
{
	json_set_flag(slot->draft->made_up, slot->id, true);
	return json_has(slot->draft->added, slot->id) ? NULL
	                                              : stand_in_add(slot->draft->stand_ins, slot->need, how);
}

const char *
with_extension(const char *name, const char *extension)
{
	return ends_with(name, extension) ? name : strf("%s%s", name, extension);
}
