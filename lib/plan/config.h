/* What comfy-test.toml says. A key is a field here and a line of the table in config_reader.c. */
#ifndef CT_PLAN_CONFIG_H
#define CT_PLAN_CONFIG_H

#include "base/json.h"
#include "plan/lane.h"
#include "run/level.h"

/* Which workflows an accelerator runs: all but the excluded, or else the listed. */
struct selection {
	const char *key; /* as a message names it; NULL when the config has none */
	bool all;
	struct list listed, excluded;
};

struct lane_config {
	const char *table; /* its name as written; NULL when the config has none */
	level_set levels;  /* 0 unless it replaces [test] levels */
	bool skip_workflow;
	enum claim {
		CLAIM_UNSTATED,
		CLAIM_YES,
		CLAIM_NO,
	} enabled;
};

struct smoke_config {
	struct list exclude;
	json *inputs; /* {"Node.input": value} */
	double budget, timeout;
};

struct config {
	level_set levels; /* 0 when it lists none */
	const char *comfyui_version, *frontend_version, *torch_version, *custom, *models;
	struct list python_versions, extra_pip_indices, inputs, expected_nodes, javascript_namespaces;
	struct list lint_ignore, lint_error, lint_warning, coverage_exempt, pytest;
	json *lint_nodes, *lint_workflows; /* {name: [rules]} */
	double coverage_threshold, least_lines, download_megabytes;
	double res, timeout, boot_timeout, install_timeout, constructor_timeout;
	struct selection cpu, cuda, rocm;
	struct list excluded;               /* workflows, on every lane */
	struct selection old_cpu, old_cuda; /* already folded into the above */
	lane_set claimed, disclaimed;
	struct lane_config lanes[LANE_COUNT];
	json *coverage_inputs; /* {"Node.input": [values]} */
	json *expectations;    /* by workflow, as named in the file */
	struct smoke_config smoke;
	bool repeat, require_all_nodes;
	bool lists_accel; /* a level of comfy-test's, which is one rule of syntax here */
	enum claim stand_ins;

	/* Neither names the file. */
	struct list warnings;
	const char *error; /* the first mistake, with its remedy; NULL when the rest can be used */
};

/* The levels that are asked for on a lane, without their prerequisites. */
level_set config_levels(const struct config *config, enum lane lane);
bool config_lists_levels(const struct config *config, enum lane lane);
/* Whether a file was meant as the config: its name has another case, punctuation or ending, or a slip. */
bool is_nearly_config_name(const char *name);

#endif
