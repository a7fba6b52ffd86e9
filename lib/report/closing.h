/* The summary that ends a run on stdout. */
#ifndef CT_REPORT_CLOSING_H
#define CT_REPORT_CLOSING_H

#include "base/json.h"

/* Each failure, the counts, the verdict and the path of the report. */
void closing_print(const json *results);

#endif
