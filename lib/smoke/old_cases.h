/* Under --since: what it takes to compare every case of the old side. */
#ifndef CT_SMOKE_OLD_CASES_H
#define CT_SMOKE_OLD_CASES_H

#include "smoke/recorder.h"

/* Run those of these nodes that this side has not made itself; and then, on a new server, each that differs.
 */
void old_cases_run(struct recorder *recorder, const struct list *nodes, double deadline);

#endif
