/* The hazards level. */
#ifndef CT_HAZARDS_H
#define CT_HAZARDS_H

#include "lint/lint.h"

int hazards_check(struct lint *lint);

#endif
