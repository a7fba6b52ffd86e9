/* Running the plan's levels, by executing the programs that a user would. */
#ifndef CT_DRIVE_LEVELS_H
#define CT_DRIVE_LEVELS_H

/* Returns when every level has had its turn, or the run must stop. */
void levels_run(void);

#endif
