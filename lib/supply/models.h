/* A stub for a missing model, where its loader looks for it. */
#ifndef CT_SUPPLY_MODELS_H
#define CT_SUPPLY_MODELS_H

#include "graph/loaders.h"
#include "supply/slot.h"

/* kind is NULL unless the node is like one of ComfyUI's loaders. */
bool models_meet(const struct slot *slot, const struct model_kind *kind);

#endif
