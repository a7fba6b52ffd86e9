/* What the choice of workflows depends on. */
#ifndef CT_PLAN_REQUEST_H
#define CT_PLAN_REQUEST_H

#include "plan/config.h"
#include "plan/options.h"

struct request {
	const char *pack;    /* absolute */
	const char *project; /* its name in the registry, or NULL */
	const struct config *config;
	const char *config_name; /* for messages */
	enum lane lane;
	bool cuda;
	bool tries_cuda;  /* a CPU lane also takes the workflows of the CUDA lane */
	struct list only; /* from -W, which beats the config */
	struct shard shard;
};

#endif
