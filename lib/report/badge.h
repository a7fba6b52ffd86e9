/* badge.svg: green only when something that was asked for ran and passed. */
#ifndef CT_REPORT_BADGE_H
#define CT_REPORT_BADGE_H

#include "base/json.h"

char *badge_text(const json *results);
/* Amber, for a lane of a site that has no result of its own to show. */
char *badge_of_doubt(const char *words);

#endif
