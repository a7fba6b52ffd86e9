/* The summary that ends a run on stdout. */
#ifndef CT_REPORT_TERMINAL_H
#define CT_REPORT_TERMINAL_H

#include "base/json.h"

/* Each failure, the counts, the verdict and the path of the report. */
void terminal_print_results(const json *results);

#endif
