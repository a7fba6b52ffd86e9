/* The smoke level's findings: one for each cause, with a workflow that repeats it. */
#ifndef CT_SMOKE_FINDINGS_H
#define CT_SMOKE_FINDINGS_H

#include "smoke/outcome.h"

/* The finding that an outcome is, or NULL. A new reference. */
json *smoke_finding_of(const struct trial_outcome *outcome, const char *node, bool is_variation);
/* The earlier finding with this one's cause, or NULL. */
json *smoke_finding_like(const json *findings, json *finding);
/* Add it, with its workflow under this stem; or only add the node to the one of the same cause. */
void smoke_finding_keep(json *findings, json *finding, const struct sketch *sketch, const char *stem);
/* Have each message name the other nodes, and the workflow. */
void smoke_findings_close(json *findings);

/* Add a finding and return true; or else add its nodes to an earlier one of the same cause. */
bool smoke_finding_merge(json *findings, json *finding);

#endif
