/* What changed in a pack's nodes, and what that does to workflows that users have saved. See ct-diff(1). */
#ifndef CT_DIFF_INTERFACE_H
#define CT_DIFF_INTERFACE_H

#include "base/json.h"

struct interface {
	const json *nodes;       /* the pack's node names */
	const json *object_info; /* the schemas of these, and of all others */
	const json *replaced;    /* old names that ComfyUI maps to new ones */
};

void interface_compare(const struct interface *old, const struct interface *new, json *changes);

#endif
