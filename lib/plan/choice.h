/* Which of a pack's workflows a run executes. */
#ifndef CT_PLAN_CHOICE_H
#define CT_PLAN_CHOICE_H

#include "plan/request.h"
#include "plan/workflow.h"

struct choice {
	struct workflow *workflows; /* the main ones in order of path, and then the others */
	size_t count;
	json *left_out;      /* [{file, reason, same_as}]: workflows that are no examples */
	const char *opt_out; /* why the config wants none to run on this lane, or NULL */
};

/* A listed file that is missing, or a selected one past a limit, ends the program. */
struct choice choice_make(const struct request *request, struct list *warnings);

#endif
