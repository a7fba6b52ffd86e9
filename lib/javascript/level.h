/* The javascript level. */
#ifndef CT_JAVASCRIPT_LEVEL_H
#define CT_JAVASCRIPT_LEVEL_H

#include "lint/lint.h"

int javascript_check(struct lint *lint);

#endif
