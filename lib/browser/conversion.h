/* From a workflow's file to its prompt. The page converts the editor's format; the API format is copied. */
#ifndef CT_BROWSER_CONVERSION_H
#define CT_BROWSER_CONVERSION_H

#include "base/json.h"

/* Write the prompt of one of the plan's workflows, if it has one, and return its conversion.json. */
json *conversion_make(const json *workflow);

#endif
