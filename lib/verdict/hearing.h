/* From a watched workflow to its verdict.json: fetch the history, load the evidence, judge, save outputs. */
#ifndef CT_HEARING_H
#define CT_HEARING_H

#include "base/json.h"

/* Returns the verdict that it published. */
json *hear_workflow(const char *workflow);

#endif
