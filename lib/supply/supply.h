/* From a converted workflow to the prompt that this machine can run. */
#ifndef CT_SUPPLY_SUPPLY_H
#define CT_SUPPLY_SUPPLY_H

#include "run/plan_record.h"

/* Write the job's stand-ins and supplied_prompt.json, where it needs any, and return its supply.json. */
json *supply_workflow(const struct planned_workflow *workflow);

#endif
