/* A workflow while the plan is made. */
#ifndef CT_PLAN_WORKFLOW_H
#define CT_PLAN_WORKFLOW_H

#include "graph/workflow_file.h"

struct workflow {
	const char *name, *path;
	const char *skip_reason; /* NULL when it is selected */
	struct workflow_file file;
	long shard;              /* whose share it is; 0 without --shard */
	const char *selected_by; /* the config's list for this lane, if one has it */
	unsigned lanes;          /* from selections_lanes */
	bool is_named;           /* by a list or by -W, and not just as one of all */
	bool is_for_cuda;        /* only the CUDA lane's list has it */
	bool is_excluded;        /* by the config, so that it fails no level */
	bool in_view;            /* run or not, it is this run's to validate and picture */
};

#endif
