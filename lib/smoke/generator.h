/* The smallest workflow that runs a node and uses its results, made from schemas alone. */
#ifndef CT_SMOKE_GENERATOR_H
#define CT_SMOKE_GENERATOR_H

#include "graph/schema.h"
#include "smoke/case_graph.h"
#include "smoke/model_choices.h"

#define NEVER_RUN "it has no outputs and is no output node, so ComfyUI never runs it"

struct generator {
	const json *object_info;
	const json *fixed; /* the config's values, by "Node.input" */
	const json *nodes; /* of the pack, which may be producers */
	const json *ways;  /* producer to the number of its way, if the first has failed */
	json *core_types;
	json
	    *producers; /* the pack's own type to {node, slot, size}: the smallest way to get a value of it */
	json
	    *ranks; /* producer to number. It is fed only by producers of a lower one, so there is no cycle */
};

/* Work out what ComfyUI can make, and then what these nodes of the pack can. */
struct generator generator_open(const json *object_info, const json *producers, const json *fixed);
/* A producer's ways are each of its best models, and then its optional inputs connected. */
#define WAY_CONNECTED MOST_MODEL_CHOICES
/* Whether that one differs from the first. */
bool generator_has_way(const struct generator *generator, const char *node, const char *family, int way);
/* The same, with the next maker of each of the node's inputs that has another. */
struct generator generator_with_next_makers(const struct generator *generator, const char *node);
/* Its prompt is in API format. */
struct case_graph generator_build(const struct generator *generator, const char *node,
                                  struct case_settings settings);
/* The control for a node's hooks: ComfyUI's own nodes alone, on that family. */
struct case_graph generator_build_sampling(const struct generator *generator, const char *family, int steps);
bool generator_has_fixed(const struct generator *generator, const char *node, const struct input *input);
/* A name for a node's files, distinct from those of other nodes even where case is ignored. */
const char *generator_file_stem(const char *node);

#endif
