/* A sampler of the pack's own runs its whole network for each step, so on stand-ins it gets less to do. */
#ifndef CT_SUPPLY_SIZES_H
#define CT_SUPPLY_SIZES_H

#include "supply/draft.h"

void sizes_cut_for_own_samplers(struct supply_draft *draft);

#endif
