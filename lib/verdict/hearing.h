/* From a watched workflow to its verdict.json: fetch the history, load the evidence, judge, save outputs. */
#ifndef CT_HEARING_H
#define CT_HEARING_H

#include "base/json.h"

/* Returns the verdict that it published. */
json *hear_workflow(const char *workflow);
/* The verdict as things stand, and the history behind it. Nothing is written or changed. */
json *hear_forecast(const char *workflow, json **history_entry);

#endif
