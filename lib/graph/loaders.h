/* The kinds of model that ComfyUI's own loaders read. */
#ifndef CT_GRAPH_LOADERS_H
#define CT_GRAPH_LOADERS_H

#include "graph/schema.h"

struct model_kind {
	const char *name;   /* as the stand-ins in the server know it */
	const char *noun;   /* for a person */
	const char *folder; /* in models/ */
	const char *input;  /* how the name of the loader's input begins */
	const char *type;   /* what the loader gives */
};

/* The one after the last has no name. */
extern const struct model_kind model_kinds[];

/* Whether an input of this name offers installed models, even under names such as "taesd". */
bool input_names_model(const char *input);
/* The choice for float32 in a list of precisions, or NULL. A CPU is slow in the others, or lacks them. */
json *full_precision_in(const struct input *input);
/* By a folder's name in models/, or NULL. */
const struct model_kind *model_kind_in(const char *folder);
/* What this input of a node loads, going by its name and by the node's outputs; NULL for anything else. */
const struct model_kind *model_kind_of(const json *schema, const char *input);

#endif
