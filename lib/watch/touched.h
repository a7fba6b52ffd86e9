/* Which nodes and workflows an edit to the pack's Python touches, as far as the witness can tell. */
#ifndef CT_WATCH_TOUCHED_H
#define CT_WATCH_TOUCHED_H

#include "base/json.h"

/* After registration: {node: a digest of its code}, or NULL. */
json *touched_digests(void);
struct list touched_nodes(const json *digests_before, const json *digests);
/* The selected ones that name any of these nodes. */
struct list touched_workflows(const struct list *nodes);

#endif
