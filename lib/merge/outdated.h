/* Whether the result that a site holds for a lane speaks for the present state of its branch. */
#ifndef CT_MERGE_OUTDATED_H
#define CT_MERGE_OUTDATED_H

#include "merge/shard.h"

/* Takes NULL, for no branch. */
bool same_branch(const char *a, const char *b);
/* Whether a merge of these runs has a say about the branch. Those without a lane come last. */
bool merge_concerns_branch(struct shard_runs given, const char *branch);
/* How the pack of a plan differs from that of the current one, or NULL. */
const char *other_revision(const json *plan, const json *current);
/* Why the run with this plan, in that branch and lane, is out of date; or NULL. */
const char *outdated_because(struct shard_runs given, const char *branch, const char *lane, const json *plan);

#endif
