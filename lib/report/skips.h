/* Why workflows that were tried came to no verdict: each cause once, with the workflows that share it. */
#ifndef CT_REPORT_SKIPS_H
#define CT_REPORT_SKIPS_H

#include "base/json.h"

/* An array of {cause, workflows}, from results.json. */
json *skips_of_run(const json *results);
/* "a, b, c and 5 more" */
const char *skip_names(const json *skip);

#endif
