/* The hazards level. */
#ifndef CT_LINT_HAZARDS_H
#define CT_LINT_HAZARDS_H

#include "lint/lint.h"

int hazards_check(struct lint *lint);

#endif
