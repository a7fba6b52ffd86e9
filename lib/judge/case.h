/* The outcome of one case: a pure function of its record. */
#ifndef CT_JUDGE_CASE_H
#define CT_JUDGE_CASE_H

#include "judge/case_outcome.h"

struct case_outcome judge_case(const struct case_record *record, const struct pack_record *pack);

#endif
