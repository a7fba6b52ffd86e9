/* What the editor, with the pack's scripts, sends for a node that has just been added. */
#ifndef CT_SMOKE_SCRIPT_VALUES_H
#define CT_SMOKE_SCRIPT_VALUES_H

#include "base/json.h"

/* {node: {input: value}}, where that is not the schema's default. null is for a widget that is left out. */
json *script_values(const json *object_info, struct list nodes);

#endif
