/* The rules by which a workflow fails. */
#ifndef CT_JUDGE_FAILURE_RULES_H
#define CT_JUDGE_FAILURE_RULES_H

#include "judge/draft.h"

/* Whether any holds. The first goes into the verdict, with its error and whose fault it is. */
bool failure_rules_apply(struct verdict_draft *draft);

#endif
