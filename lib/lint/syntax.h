/* The syntax level. */
#ifndef CT_LINT_SYNTAX_H
#define CT_LINT_SYNTAX_H

#include "lint/lint.h"

int syntax_check(struct lint *lint);

#endif
