/* The level since: this run against its old side. */
#ifndef CT_DIFF_LEVEL_H
#define CT_DIFF_LEVEL_H

/* Returns the exit code. */
int since_level_run(void);

#endif
