/* What is lost when a hook of the witness does not fit ComfyUI. Hooks are named as in signatures.py. */
#ifndef CT_JUDGE_HOOKS_H
#define CT_JUDGE_HOOKS_H

#include "base/json.h"

/* A text for "unchecked". */
char *hook_describe_loss(const char *hook);
/* Whether, without these, a blocked node cannot be seen. */
bool hooks_miss_blocks(const json *unfit);

#endif
