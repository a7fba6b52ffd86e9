/* Makes up the nodes' cases, each in the light of those before it, and runs them within the budget. */
#ifndef CT_SMOKE_SCHEDULE_H
#define CT_SMOKE_SCHEDULE_H

#include "smoke/recorder.h"

/* Of the named nodes, or else of this shard's. */
void schedule_run(struct recorder *recorder, const struct list *named, double seconds, bool adds_old_cases);
/* Someone at the debugger has all the time there is. */
double schedule_deadline(double seconds);

#endif
