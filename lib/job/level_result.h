/* The execution level's step, added up from the verdicts on its workflows. */
#ifndef CT_JOB_LEVEL_RESULT_H
#define CT_JOB_LEVEL_RESULT_H

/* Publish it, unless nothing has failed and verdicts are still missing. Returns the level's exit code. */
int level_result_publish(void);

#endif
