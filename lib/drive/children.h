/* ct-run's side of its programs: starting them, and noting in run.json what goes wrong with them. */
#ifndef CT_DRIVE_CHILDREN_H
#define CT_DRIVE_CHILDREN_H

#include "base/proc.h"
#include "run/level.h"

enum children_output {
	CHILD_SUMS_UP, /* heard even with -q */
	CHILD_SPEAKS,
	CHILD_QUIET, /* its stdout is data for scripts, not news */
};

struct child {
	const char *program;
	struct proc proc;
	off_t log_offset;
};

/* words[0] names one of our programs. */
struct child child_start(const char *const *words, enum children_output output);
/* Its exit code; EXIT_TOOL if it was killed, or if we were told to stop and so ended it. */
int child_wait(struct child *child);
int child_run(const char *const *words, enum children_output output);

/* While abandoning is allowed, child_wait stops its child once this returns true. NULL turns that off. */
void children_abandon_when(bool (*round_is_stale)(void));
void children_allow_abandoning(bool allowed);
/* After a stop signal, or once the round is abandoned. */
bool children_must_stop(void);

/* Note that a program left a level without a result, with its last message if it had one. */
void children_note_trouble(enum level level, const struct child *child);
/* Note why the run ends early. */
void children_note_stop(const char *reason);
/* Write run.json, if anything was noted. */
void children_publish_notes(void);
void children_forget_notes(void);

#endif
