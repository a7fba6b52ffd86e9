/* What --since adds to a plan. */
#ifndef CT_PLAN_SINCE_H
#define CT_PLAN_SINCE_H

#include "plan/options.h"
#include "plan/pack.h"

/* For the plan's "since": {revision, commit, command}. A revision that the pack lacks ends the program. */
json *since_describe(const struct run_options *options, const struct pack *pack);
/* Point the finished plan of an old side at a clone of the revision. */
void since_take_old_code(json *plan, const struct run_options *options);

#endif
