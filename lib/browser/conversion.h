/* From a workflow's file to its prompt. The page converts the editor's format; the API format is copied. */
#ifndef CT_BROWSER_CONVERSION_H
#define CT_BROWSER_CONVERSION_H

#include "run/plan_record.h"

/* Write the prompt of one of the plan's workflows, if it has one, and return its conversion.json. */
json *conversion_make(const struct planned_workflow *workflow);

#endif
