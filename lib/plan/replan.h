/* Planning again in a run directory whose installation and server stay: ct-init --keep. */
#ifndef CT_PLAN_REPLAN_H
#define CT_PLAN_REPLAN_H

#include "plan/planner.h"

/* Withdraw the results of each workflow that is new, changed or gone, and of the levels that read workflows.
 */
void replan_withdraw(const struct planned *planned);

#endif
