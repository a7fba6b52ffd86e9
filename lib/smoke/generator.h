/* The smallest workflow that runs a node, made from schemas alone. */
#ifndef CT_SMOKE_GENERATOR_H
#define CT_SMOKE_GENERATOR_H

#include "base/json.h"

struct generator {
	const json *object_info;
	json *makers; /* type to {node, slot, size, core?}: the smallest way to get a value of it */
	json *ranks;  /* maker to number. It is fed only by makers of a lower one, so there is no cycle */
};

/* Work out what can be made from core's simple sources and from the pack's nodes. */
struct generator generator_open(const json *object_info, const json *pack_nodes);
/* A graph in API format; or NULL, and *lack says what is missing. */
json *generator_build(const struct generator *generator, const char *node, const char **lack);

#endif
