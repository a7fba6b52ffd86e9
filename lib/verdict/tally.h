/* The execution level's step, added up from the verdicts on its workflows. */
#ifndef CT_TALLY_H
#define CT_TALLY_H

/* Publish it, unless nothing has failed and verdicts are still missing. Returns the level's exit code. */
int tally_execution_level(void);

#endif
