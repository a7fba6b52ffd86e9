/* The rounds of a run: one, or under --watch another after each edit. */
#ifndef CT_DRIVE_ROUNDS_H
#define CT_DRIVE_ROUNDS_H

#include "base/mem.h"

/* From here on, whatever the run starts ends with us, however we end. */
void rounds_take_charge(void);
/* Have ct-init plan afresh, with ct-run's own arguments. Returns its exit code. */
int rounds_plan(const struct list *arguments);
/* Run the plan, stop the server and report. Returns the run's exit code. */
int rounds_run_once(void);
/* Run the plan, and again whatever an edit affects, until a stop signal. */
void rounds_watch(const struct list *arguments);
/* The signal that ended the run, or 0. */
int rounds_stop_signal(void);

#endif
