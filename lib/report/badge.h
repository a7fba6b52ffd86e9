/* badge.svg: green only when something that was asked for ran and passed. */
#ifndef CT_REPORT_BADGE_H
#define CT_REPORT_BADGE_H

#include "base/json.h"

/* From the "result" of results.json. */
char *badge_text(const json *result);

#endif
