/* The [test.expect.NAME] tables of the config, on their way into the plan. */
#ifndef CT_PLAN_EXPECTATION_H
#define CT_PLAN_EXPECTATION_H

#include "plan/setting.h"

/* json *: {NAME: {assert: [...], error, ...}}, each with only the keys that were written. */
setting_reader setting_expectations;
/* Whether such a table could have this key, with this value. */
bool expectations_take(const char *name, json *value);
/*
 * Give each of the plan's workflows its tables, joined, as "expect". Returns the first mistake, a NAME that
 * is no workflow or an assertion that does not compile, or NULL.
 */
const char *expectations_plan(const json *tables, json *workflows);
/* Warn of references in the pack that belong to none of the plan's workflows. */
void expectations_find_strays(const char *pack, const json *workflows, struct list *warnings);
/* The folder for a workflow's references, which need not exist. */
const char *expectations_references(const char *pack, const char *workflow);

#endif
