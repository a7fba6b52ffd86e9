/* Climbing the plan's levels, by executing the programs that a user would. */
#ifndef CT_LADDER_H
#define CT_LADDER_H

/* Returns when every level has had its turn, or the run must stop. */
void ladder_climb(void);

#endif
