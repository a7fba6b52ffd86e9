/* The order in which the nodes and their recipes are tried, within the budget. */
#ifndef CT_SMOKE_SCHEDULE_H
#define CT_SMOKE_SCHEDULE_H

#include "smoke/makers.h"
#include "smoke/outcome.h"
#include "smoke/variations.h"

struct smoked_node {
	const char *name, *stem;
	const char *reason,
	    *why;         /* that it did not run: a word of ct-findings(7), and what follows its name */
	bool uses_models; /* in its plain graph */
	size_t likely_cases;
	bool is_due; /* on this server */
	bool ran, on_stand_ins, shares_model;
	bool unsampled;         /* what it returned could not be sampled with */
	const char *thumbnail;  /* in the run directory */
	struct recipes recipes; /* to start with, and once it has run, to vary */
	size_t next, tried, cut, over_limit;
	struct recipe passed;
	struct generator generator; /* with which that ran */
	struct trial_outcome first;
	size_t alike; /* how many families gave the first outcome again */
};

struct schedule {
	struct smoked_pack pack;
	const json *object_info;
	struct makers *makers;
	struct smoked_node *nodes;
	size_t count;
	double deadline;
	json *findings;
};

#define NODE_EACH(node, schedule)                                                                            \
	for (struct smoked_node *node = (schedule)->nodes; node < (schedule)->nodes + (schedule)->count;     \
	     node++)

/* Work out what each node will take. */
void schedule_prepare(struct schedule *schedule);
/* Try each node that is due and has no reason yet. */
void schedule_run(struct schedule *schedule);

#endif
