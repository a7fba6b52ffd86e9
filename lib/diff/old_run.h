/* Under --since: testing the old revision, once for each environment, config and set of workflows. */
#ifndef CT_DIFF_OLD_RUN_H
#define CT_DIFF_OLD_RUN_H

/* Put its records into old_side_folder(), from the cache if that has them. */
void old_run_provide(void);

#endif
