/* Which of the cases and workflows that have run can tell something on a GPU. */
#ifndef CT_GPU_CHOOSING_H
#define CT_GPU_CHOOSING_H

#include "judge/case_file.h"

struct chosen_case {
	struct case_record record; /* as its replay will be */
	bool touches_device;       /* or a model; so it is replayed as it was */
	bool takes_pictures;       /* and is given them on the card */
	bool keeps_memory;         /* on the card, past its end */
};

struct choice_of_cases {
	struct chosen_case *items;
	size_t count;
	struct list
	    stranded; /* nodes that did not run, where a GPU may be all that they or their inputs need */
};

/* Of each node's cases in a file, add those that reached other lines than the ones before them. */
void choose_cases(struct choice_of_cases *choice, const char *path, const struct list *only_nodes);
/* False if it cannot tell. */
bool choose_workflow(const char *name, struct case_record *record);

#endif
