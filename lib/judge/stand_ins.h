/* What stand-ins and unmet needs mean for a verdict. ct-supply(1) has the rules. */
#ifndef CT_JUDGE_STAND_INS_H
#define CT_JUDGE_STAND_INS_H

#include "judge/draft.h"

/* Turn a verdict that says nothing about the pack, be it a pass or a failure, into a skip. */
void weigh_stand_ins(struct verdict_draft *draft);

#endif
