/* The waivers of [test.lint] and [test.coverage], on their way into the plan. */
#ifndef CT_PLAN_WAIVERS_H
#define CT_PLAN_WAIVERS_H

#include "plan/setting.h"

/* json *: {node or workflow: [rules]} */
setting_reader setting_scoped_rules;
/* Add each as {name, rule}, with a node or the names of workflows. Returns the first mistake, or NULL. */
const char *waivers_plan(const struct config *config, const json *workflows, json *waivers);

#endif
