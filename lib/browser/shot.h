/* The screenshot of a workflow, before or after it has run. */
#ifndef CT_BROWSER_SHOT_H
#define CT_BROWSER_SHOT_H

#include "run/plan_record.h"
#include "run/verdict.h"

/* Whether the page could be given this one of the plan's workflows at all. */
bool shot_is_possible(const struct planned_workflow *workflow);
/* Write the screenshot, if the browser gives a usable one, and return its shot.json. No verdict: before the
 * run. */
json *shot_take(const struct planned_workflow *workflow, const struct verdict *verdict);

#endif
