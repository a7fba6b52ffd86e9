/* The warnings level. */
#ifndef CT_LINT_WARNINGS_H
#define CT_LINT_WARNINGS_H

#include "lint/lint.h"

int warnings_check(struct lint *lint);

#endif
