/* Smoke's cases, as the page of a node shows them. */
#ifndef CT_REPORT_CASES_H
#define CT_REPORT_CASES_H

#include "base/json.h"

/* {node: [{id, variation, family, words, widgets, inputs, outputs, samplings, compared}]} */
json *cases_to_show(void);

#endif
