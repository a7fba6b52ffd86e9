/* plan.json as the programs read it. The fields have the names of its keys; plan/planner.c writes them. */
#ifndef CT_RUN_PLAN_RECORD_H
#define CT_RUN_PLAN_RECORD_H

#include "base/json.h"
#include "run/level.h"

enum workflow_format {
	WORKFLOW_UNREADABLE,
	WORKFLOW_EDITOR,
	WORKFLOW_API,
	WORKFLOW_OTHER, /* JSON, but no workflow */
};

struct planned_workflow {
	const char *name;
	const char *file; /* within the pack */
	enum workflow_format format;
	const char *error, *skip_reason;
	bool selected; /* for execution */
	bool in_view;  /* of validation and static_capture */
	bool for_cuda;
	bool stand_ins;             /* it may have them */
	const char *strict_because; /* why it may not */
	json *expect;
	json *document;
};

struct plan {
	struct {
		const char *name, *dir, *source, *project_name;
	} pack;
	level_set levels;
	struct planned_workflow *workflows; /* the one after the last has no name */
	bool is_shard;
	bool default_levels; /* the config lists none */
	struct {
		const char *skip;
		json *exclude, *inputs, *nodes;
		double budget, timeout;
		bool pdb;
	} smoke;
	struct {
		const char *revision, *commit; /* NULL without --since */
		json *command;                 /* ct-run's arguments for the old side */
	} since;
	bool is_old_side;
	const char *lane, *config_file, *server_url, *models, *custom, *execution_skip;
	/* What to install. NULL leaves the choice to us. */
	const char *comfyui_source, *comfyui_version, *frontend_version, *python_existing, *python_version,
	    *torch_backend, *torch_version;
	bool watch, cuda, novram, shots, fresh, fail_fast, repeat, index_credentials, require_all_nodes;
	bool offline;
	double download_megabytes, least_lines;
	int res;
	double timeout, boot_timeout, install_timeout, constructor_timeout; /* in seconds */
	json *rerun, *claimed_lanes, *extra_pip_indices, *inputs, *expected_nodes, *pytest, *lint_error,
	    *lint_warning, *coverage_inputs, *javascript_namespaces;
	json *document; /* the whole file, for passing on */
};

#define WORKFLOW_EACH(workflow, plan)                                                                        \
	for (const struct planned_workflow *workflow = (plan)->workflows; workflow->name; workflow++)

/* The plan points into the document. NULL if that is not a plan. */
struct plan *plan_from_json(json *document);
/* As plan.json spells it. */
const char *workflow_format_name(enum workflow_format format);

#endif
