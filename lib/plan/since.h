/* What --since adds to a plan. */
#ifndef CT_PLAN_SINCE_H
#define CT_PLAN_SINCE_H

#include "plan/options.h"
#include "plan/pack.h"

/* The plan's "since", or NULL if the revision has no such pack. One that git lacks ends the program. */
json *since_describe(const struct run_options *options, const struct pack *pack, struct list *warnings);
/* Point the finished plan of an old side at a clone of the revision. */
void since_take_old_code(json *plan, const struct run_options *options);

#endif
