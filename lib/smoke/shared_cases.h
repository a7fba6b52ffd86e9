/* Values that no line of the pack tests take the same path, so several inputs can get theirs in one case. */
#ifndef CT_SMOKE_SHARED_CASES_H
#define CT_SMOKE_SHARED_CASES_H

#include "smoke/varying.h"

/* The first such value of each input joins the first case, and so on, for that many cases at most. */
void share_cases(struct varying *varying, size_t most);

#endif
