/* The verdict of the coverage level: a pure function of the pack's nodes and their uses. */
#ifndef CT_COVER_COVERAGE_H
#define CT_COVER_COVERAGE_H

#include "cover/pack_nodes.h"

struct coverage {
	struct pack_nodes pack_nodes;
	json *uses;     /* from uses.h */
	json *findings; /* an array, to add to */
	json *open;     /* an array, which gets a text for each question that could not be decided */
};

/* Returns the names of the nodes that no workflow uses. */
struct list coverage_of_nodes(const struct coverage *coverage);
/* wanted is {"Node.input": [values]}. */
void coverage_of_inputs(const struct coverage *coverage, const json *wanted);

#endif
