/* results.json, from which every other report is made. ct-results(5) describes its fields. */
#ifndef CT_REPORT_RESULTS_H
#define CT_REPORT_RESULTS_H

#include "report/outcome.h"

/* Have jq shape the outcome, add the wording, publish the file and return what it holds. */
json *results_publish(const struct run_outcome *run);
/* Those of a run directory, or NULL. They get today's wording, whichever ct stored them. */
json *results_load(const char *folder);

#endif
