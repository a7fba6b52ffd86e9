/* The verdict on constructing one node: a pure function of the witness's account. */
#ifndef CT_JUDGE_CONSTRUCTION_H
#define CT_JUDGE_CONSTRUCTION_H

#include "base/json.h"

void judge_construction(const char *node, const json *account, const json *object_info, const char *pack,
                        json *findings);

#endif
