/* What the later runs of a workflow, which ct-repeat made, mean for its verdict. */
#ifndef CT_EXPECT_REPEAT_H
#define CT_EXPECT_REPEAT_H

#include "run/verdict.h"

/* Amend a verdict that is a pass so far. repeated is repeated.json. */
void repeat_judge(struct verdict *verdict, const json *repeated);

#endif
