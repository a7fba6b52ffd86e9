/*
 * What [test.lint], a broken mark or an exclusion makes of findings. A finding that is waived is set aside
 * with its "waiver" in words, and the reports still show it.
 */
#ifndef CT_RUN_WAIVER_H
#define CT_RUN_WAIVER_H

#include "run/plan_record.h"

/* Give each finding its configured severity, and move the waived ones. workflow is NULL for a level's. */
void waivers_apply(json *findings, json *waived, const struct planned_workflow *workflow);
/* Add a warning for each of the plan's waivers that none of these findings has met. */
void waivers_find_unused(const json *waived, json *warnings);

#endif
