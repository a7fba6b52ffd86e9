/* badge.svg: green only when something that was asked for ran and passed. */
#ifndef CT_BADGE_H
#define CT_BADGE_H

#include "base/json.h"

char *badge_text(const json *results);

#endif
