/* The smoke level's findings: one for each cause, with the first case that showed it. */
#ifndef CT_JUDGE_SMOKE_FINDINGS_H
#define CT_JUDGE_SMOKE_FINDINGS_H

#include "judge/failed_start.h"
#include "judge/laws.h"
#include "run/finding.h"

/* The finding that an outcome is, or NULL. A new reference. */
json *smoke_finding_of(const struct case_outcome *outcome, const struct case_record *record);
/* The same for a failure of a node's first cases, once they are all in. */
json *smoke_finding_of_start(const struct case_outcome *outcome, const struct case_record *record,
                             enum blame blame);
json *smoke_finding_of_thread(const char *node, struct place place, const char *victim);
json *smoke_finding_of_breach(struct breach breach, const struct case_record *record, struct place place);
/* The earlier finding with this one's cause, or NULL. */
json *smoke_finding_like(const json *findings, json *document);
/* Add it and return true; or only add the node to the one of the same cause. */
bool smoke_finding_keep(json *findings, json *document, const struct case_record *record);
/* Have its message name the case, the other nodes, and the workflow that repeats it. */
void smoke_finding_complete(struct finding finding, const char *workflow);

#endif
