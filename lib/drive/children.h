/* ct-run's side of its programs: starting them, and noting in run.json what goes wrong with them. */
#ifndef CT_DRIVE_CHILDREN_H
#define CT_DRIVE_CHILDREN_H

#include "base/proc.h"
#include "run/level.h"

enum crew_output {
	CREW_SUMS_UP, /* heard even with -q */
	CREW_SPEAKS,
	CREW_QUIET, /* its stdout is data for scripts, not news */
};

struct hand {
	const char *program;
	struct proc proc;
	off_t log_offset;
};

/* words[0] names one of our programs. */
struct hand crew_start(const char *const *words, enum crew_output output);
/* Its exit code; EXIT_TOOL if it was killed, or if we were told to stop and so ended it. */
int crew_wait(struct hand *hand);
int crew_run(const char *const *words, enum crew_output output);

/* Note that a program left a level without a result, in its own last words where it had any. */
void crew_note_trouble(enum level level, const struct hand *hand);
/* Note why the run ends early. */
void crew_note_stop(const char *reason);
/* Write run.json, if anything was noted. */
void crew_publish_notes(void);

#endif
