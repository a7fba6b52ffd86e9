/* What a call of one of the pack's nodes did wrong, although it returned. */
#ifndef CT_JUDGE_CALLS_H
#define CT_JUDGE_CALLS_H

#include "judge/draft.h"
#include "judge/traceback.h"

/* Add warnings about the node with this id, whose name in their messages is label. */
void judge_call(const struct verdict_draft *draft, const char *id, const char *label, json *findings);
/* Where the function of the node with this id is defined. */
struct place place_of_call(const struct evidence *evidence, const char *id);

#endif
