/* Whether an exception is a fault of the pack's code, which real data could not have avoided. */
#ifndef CT_JUDGE_UNAVOIDABLE_H
#define CT_JUDGE_UNAVOIDABLE_H

#include "judge/draft.h"

/* failure is the data of an execution_error. */
bool exception_is_unavoidable(const struct verdict_draft *draft, const json *failure);
/* Says which node gave this one a result that is not of the declared kind; NULL when none did. */
const char *malformed_input_of(const struct verdict_draft *draft, const char *id);

#endif
