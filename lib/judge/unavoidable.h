/* Whether an exception is a fault of the pack's code, which real data could not have avoided. */
#ifndef CT_JUDGE_UNAVOIDABLE_H
#define CT_JUDGE_UNAVOIDABLE_H

#include "judge/draft.h"

/* failure is the data of an execution_error. */
bool exception_is_unavoidable(const struct verdict_draft *draft, const json *failure);
/* Whether it comes from a raise or an assert, of the pack's or of ComfyUI's. */
bool exception_is_deliberate(const json *failure);
bool exception_is_from_stand_in(const json *failure);
/* kind is the witness's word for a result. */
bool result_is_of_kind(const char *type, const char *kind);
/* Says which node gave this one a result that is not of the declared kind; NULL when none did. */
const char *malformed_input_of(const struct verdict_draft *draft, const char *id);

#endif
