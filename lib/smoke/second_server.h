/*
 * A large pack's nodes are shared with a second server. That has a run directory, a copy of ComfyUI's tree
 * and a ct-smoke of its own, so that neither's nodes meet the other's files. adr/0015 has the reasons.
 */
#ifndef CT_SMOKE_SECOND_SERVER_H
#define CT_SMOKE_SECOND_SERVER_H

#include "smoke/schedule.h"

/* As schedule_run, on two servers where that pays and the machine has room. */
void second_server_share(struct schedule *schedule);
/* End it, if it runs, and remove its files. */
void second_server_stop(void);
/* In the second ct-smoke: save what became of its nodes, for the first. */
void second_server_hand_back(const struct schedule *schedule);

#endif
