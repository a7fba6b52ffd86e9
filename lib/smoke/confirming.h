/* Runs a case with what it takes to trust its outcome: a second run, and controls. */
#ifndef CT_SMOKE_CONFIRMING_H
#define CT_SMOKE_CONFIRMING_H

#include "smoke/generator.h"
#include "smoke/recorder.h"

struct tested_node {
	struct recorder *recorder;
	const struct node_verdict *verdict;
	struct generator generator;
	json *ids;        /* of all nodes' cases so far, as keys */
	bool uses_models; /* in its plain graph */
	double deadline;  /* of the whole level */
};

/* The controls are written, and the case is not. CASE_CACHED, with no id, if that prompt has been run. */
struct case_outcome confirming_run(const struct tested_node *node, struct case_graph *graph,
                                   enum case_role role, struct case_record *record);
/* For one that was not written, and is to come again. */
void confirming_forget(const struct tested_node *node, struct case_record *record);

#endif
