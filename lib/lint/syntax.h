/* The syntax level. */
#ifndef CT_SYNTAX_H
#define CT_SYNTAX_H

#include "lint/lint.h"

int syntax_check(struct lint *lint);

#endif
