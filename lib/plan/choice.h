/* Which of a pack's workflows a run executes. */
#ifndef CT_PLAN_CHOICE_H
#define CT_PLAN_CHOICE_H

#include "graph/workflow_file.h"
#include "plan/config.h"
#include "plan/options.h"

struct request {
	const char *pack; /* absolute */
	const struct config *config;
	const char *config_name; /* for messages */
	enum lane lane;
	bool cuda;
	bool tries_cuda;  /* a CPU lane also takes the workflows of the CUDA lane */
	struct list only; /* from -W, which beats the config */
	struct shard shard;
};

struct workflow {
	const char *name, *path;
	const char *skip_reason; /* NULL when it is selected */
	struct workflow_file file;
	long shard;              /* whose share it is; 0 without --shard */
	const char *selected_by; /* the config's list for this lane, if one has it */
	bool is_for_cuda;        /* only the CUDA lane's list has it */
	bool is_excluded;        /* by the config, so that it fails no level */
	bool in_view;            /* run or not, it is this run's to validate and picture */
};

struct choice {
	struct workflow *workflows; /* in order of path */
	size_t count;
	const char *opt_out; /* why the config wants none to run on this lane, or NULL */
};

/* A listed file that is missing, or a selected one past a limit, ends the program. */
struct choice choice_make(const struct request *request, struct list *warnings);

#endif
