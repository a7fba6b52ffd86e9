/* How a run ended, in words. They are stored in results.json, and every report prints them from there. */
#ifndef CT_REPORT_WORDING_H
#define CT_REPORT_WORDING_H

#include "base/json.h"

/* Give the results their "result", and each level and workflow its "state". Returns them. */
json *wording_add(json *results);
/* One of the texts in "result", or NULL. */
const char *wording_get(const json *results, const char *key);
/* Whether nothing failed, but not every node ran. */
bool wording_is_partial(const json *results);
/* How many nodes ran, unless the text says so. */
const char *wording_nodes_aside(const json *results);
/* Its text and its cause, on one line. */
const char *wording_line(const json *results);
/* {state: {label, sign}} for the pages, the worst first. */
json *wording_states(void);

#endif
