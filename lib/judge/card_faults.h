/* What the simulated GPU refused, as a card would have. */
#ifndef CT_JUDGE_CARD_FAULTS_H
#define CT_JUDGE_CARD_FAULTS_H

#include "run/cause.h"

/* NULL for any other topic. */
const char *card_fault_rule(enum cause_topic topic);
/* Without an outline, a weight lacks its file's dtype, and a loader that moves each by its key moves none. */
bool card_fault_is_doubtful(struct journal facts, struct cause cause);

#endif
