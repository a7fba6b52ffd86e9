/* The files that are made from results.json. */
#ifndef CT_REPORT_REPORTS_H
#define CT_REPORT_REPORTS_H

#include "base/json.h"

/* Write index.html, junit.xml, summary.md and badge.svg into the run directory. */
void reports_publish(json *results);

#endif
