/* The workflows that a run did not take for examples. */
#ifndef CT_REPORT_LEFT_OUT_H
#define CT_REPORT_LEFT_OUT_H

#include "base/json.h"

/* One line for "left_out" of results.json, with a count for each reason. NULL if it is empty. */
const char *left_out_describe(const json *left_out);

#endif
