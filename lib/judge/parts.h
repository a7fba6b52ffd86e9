/* One verdict for a workflow that queued its own continuation. */
#ifndef CT_JUDGE_PARTS_H
#define CT_JUDGE_PARTS_H

#include "base/json.h"

/* Add the verdicts on the later prompts to that on the first. The first part to go wrong decides. */
void judge_parts(json *verdict, const json *parts);

#endif
