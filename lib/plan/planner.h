/* Making the plan: the command line, the config and the pack, checked and merged. */
#ifndef CT_PLAN_PLANNER_H
#define CT_PLAN_PLANNER_H

#include "plan/choice.h"
#include "plan/options.h"
#include "plan/pack.h"

#define CONFIG_FILE "comfy-test.toml"

struct planned {
	json *plan;
	struct choice choice;
	json *private_indices; /* with the credentials that the plan leaves out; or NULL */
	json *pack_vars;       /* [env_vars] of its comfy-env.toml; or NULL */
};

/* Writes nothing. Any mistake ends the program; one in the config with "CONFIG: ", and "line N" if known. */
struct planned planner_make(const struct run_options *options, const struct pack *pack);
/* Write each workflow into jobs/, and then plan.json. */
void planner_publish(const struct planned *planned);

#endif
