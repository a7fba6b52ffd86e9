/* What a case did besides returning: what it left changed in the server, and what its threads raised. */
#ifndef CT_JUDGE_SIDE_EFFECTS_H
#define CT_JUDGE_SIDE_EFFECTS_H

#include "judge/draft.h"

void judge_side_effects(const struct verdict_draft *draft, json *findings);

#endif
