/* One verdict for a workflow that queued its own continuation. */
#ifndef CT_JUDGE_PARTS_H
#define CT_JUDGE_PARTS_H

#include "run/verdict.h"

/* Add the verdicts on the later prompts to that on the first. The first part to go wrong decides. */
void judge_parts(struct verdict *verdict, const struct verdict *parts, size_t count);

#endif
