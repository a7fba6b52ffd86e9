/* The smoke level, from the plan to its step. */
#ifndef CT_SMOKE_LEVEL_H
#define CT_SMOKE_LEVEL_H

/* Returns the exit code. */
int smoke_level_run(void);

#endif
