/*
 * What [test.lint], a broken mark, an exclusion or --since makes of findings. A finding that is waived is set
 * aside with its "waiver" in words, and the reports still show it.
 */
#ifndef CT_RUN_WAIVER_H
#define CT_RUN_WAIVER_H

#include "run/plan_record.h"
#include "run/rule.h"

/* Whether [test.lint] promotes, demotes or waives it. */
bool config_names_rule(const char *id);
/* By its own level; and, for the rules on how torch is used, by syntax if the config has only their name. */
bool rule_is_checked_by(const struct rule *rule, enum level level);
/* Give each finding its configured severity, and move the waived ones. workflow is NULL for a level's. */
void waivers_apply(json *findings, json *waived, const struct planned_workflow *workflow,
                   bool excuses_old_errors);
/* Add a warning for each of the plan's waivers that none of these findings has met. */
void waivers_find_unused(const json *waived, json *warnings);

#endif
