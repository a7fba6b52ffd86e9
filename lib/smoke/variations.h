/* Other values for a node's inputs, one at a time. They follow from its schema and from its source. */
#ifndef CT_SMOKE_VARIATIONS_H
#define CT_SMOKE_VARIATIONS_H

#include "smoke/varying.h"

/* uses is as in a case_record. An input that it lacks is varied only if has_all is false. */
void vary_inputs(struct varying *varying, const json *uses, bool has_all);
/* In one case, each a little off its default. */
void vary_all_amounts(struct varying *varying);
/* The switches and choices of the pack's nodes that feed it: a loader's, and those that the node tests. */
void vary_feeders(struct varying *varying, const json *uses);

#endif
