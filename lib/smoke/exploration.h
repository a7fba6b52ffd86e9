/* The variations of one node. Each that reaches new lines of the pack leads to more. */
#ifndef CT_SMOKE_EXPLORATION_H
#define CT_SMOKE_EXPLORATION_H

#include "judge/case_outcome.h"
#include "smoke/varying.h"

struct exploration;

/* From the first case in which the node ran. is_costly if that took models or weights. */
struct exploration *exploration_open(const struct generator *generator, struct case_settings passed,
                                     const struct case_record *first, bool is_costly);
/* With the values that the pack's scripts send for a new node, where they are not the schema's. */
void exploration_add_script(struct exploration *exploration, json *values);
/* NULL once there are none. */
const struct case_settings *exploration_peek(struct exploration *exploration);
struct case_settings exploration_next(struct exploration *exploration);
/* False if the case is not to be written, since it comes again after simpler ones. */
bool exploration_take(struct exploration *exploration, const struct case_graph *graph,
                      const struct case_record *record, enum case_end end);
size_t exploration_left(const struct exploration *exploration);

#endif
