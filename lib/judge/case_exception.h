/* What an exception in a case says about the tested node. */
#ifndef CT_JUDGE_CASE_EXCEPTION_H
#define CT_JUDGE_CASE_EXCEPTION_H

#include "judge/case_judging.h"

/* failure is ComfyUI's execution_error. */
void case_judge_exception(struct judging *judging, const json *failure);

#endif
