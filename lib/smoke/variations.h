/* The recipes that a node is tried with. They follow from its schema, so every run has the same. */
#ifndef CT_SMOKE_VARIATIONS_H
#define CT_SMOKE_VARIATIONS_H

#include "smoke/generator.h"

struct recipes {
	struct recipe *items;
	size_t count;
};

/* The plain one, and then others for as long as the node does not run. */
struct recipes recipes_to_start(const struct generator *generator, const char *node);
/* One thing at a time, changed in a recipe with which the node ran. */
struct recipes recipes_to_vary(const struct generator *generator, const char *node, struct recipe passed);
/* The same with larger pictures, with more frames, and with no number at 0. */
struct recipes recipes_more_ample(const struct generator *generator, const char *node, struct recipe recipe);

#endif
