#include "run/plan_record.h"

#include "base/record.h"

static const char *const format_names[] = {
    [WORKFLOW_EDITOR] = "editor",
    [WORKFLOW_API] = "api",
    [WORKFLOW_UNREADABLE] = "unreadable",
    [WORKFLOW_OTHER] = "other",
};

/* clang-format off */
static const struct record_key workflow_keys[] = {
	KEY(planned_workflow, name), KEY(planned_workflow, file), ENUM_KEY(planned_workflow, format, format_names),
	KEY(planned_workflow, error), KEY(planned_workflow, skip_reason), KEY(planned_workflow, selected),
	KEY(planned_workflow, in_view), KEY(planned_workflow, stand_ins), KEY(planned_workflow, for_cuda),
	KEY(planned_workflow, strict_because), KEY(planned_workflow, expect), {0},
};

static const struct record_key pack_keys[] = {
	KEY(plan, pack.name), KEY(plan, pack.dir), KEY(plan, pack.source), KEY(plan, pack.project_name), {0},
};

static const struct record_key smoke_keys[] = {
	KEY(plan, smoke.skip), KEY(plan, smoke.exclude), KEY(plan, smoke.inputs), KEY(plan, smoke.budget),
	KEY(plan, smoke.timeout), KEY(plan, smoke.nodes), KEY(plan, smoke.pdb), {0},
};

static const struct record_key since_keys[] = {
	KEY(plan, since.revision), KEY(plan, since.commit), KEY(plan, since.command), {0},
};

static const struct record_key plan_keys[] = {
	KEY(plan, default_levels), KEY(plan, lane), KEY(plan, config_file), KEY(plan, server_url),
	KEY(plan, models), KEY(plan, custom), KEY(plan, execution_skip),
	KEY(plan, offline), KEY(plan, download_megabytes), KEY(plan, least_lines), KEY(plan, is_old_side),
	KEY(plan, watch), KEY(plan, cuda), KEY(plan, novram), KEY(plan, shots), KEY(plan, fresh),
	KEY(plan, fail_fast), KEY(plan, repeat), KEY(plan, index_credentials), KEY(plan, require_all_nodes),
	KEY(plan, timeout), KEY(plan, boot_timeout), KEY(plan, install_timeout), KEY(plan, constructor_timeout),
	KEY(plan, rerun), KEY(plan, claimed_lanes), KEY(plan, extra_pip_indices), KEY(plan, inputs),
	KEY(plan, expected_nodes), KEY(plan, pytest), KEY(plan, lint_error), KEY(plan, lint_warning),
	KEY(plan, coverage_inputs), KEY(plan, javascript_namespaces), {0},
};
/* clang-format on */

const char *
workflow_format_name(enum workflow_format format)
{
	return format_names[format];
}

static struct planned_workflow *
read_workflows(const json *entries)
{
	struct planned_workflow *workflows = allocate((json_count(entries) + 1) * sizeof(*workflows)),
	                        *next = workflows;

	JSON_EACH (entry, entries) {
		*next = (struct planned_workflow){.file = "", .document = entry};
		record_load(entry, workflow_keys, next++);
	}
	return workflows;
}

static level_set
read_levels(const json *entries)
{
	level_set set = 0;

	JSON_EACH (entry, entries)
		set |= LEVEL_BIT(level_named(json_string(entry, "name")));
	return set & ~LEVEL_BIT(LEVEL_NONE);
}

static bool
is_whole(const json *document)
{
	for (const char *const *key = WORDS("levels", "workflows"); *key; key++)
		JSON_EACH (entry, json_get(document, *key))
			if (!json_string(entry, "name"))
				return false;
	return json_string(json_get(document, "pack"), "dir") && json_is_number(json_get(document, "format"));
}

struct plan *
plan_from_json(json *document)
{
	if (!is_whole(document))
		return NULL;
	struct plan *plan = allocate(sizeof(*plan));

	*plan = (struct plan){
	    .levels = read_levels(json_get(document, "levels")),
	    .workflows = read_workflows(json_get(document, "workflows")),
	    .is_shard = json_get(document, "shard") != NULL,
	    .comfyui_source = json_string(json_get(document, "comfyui"), "source"),
	    .comfyui_version = json_string(json_get(document, "comfyui"), "version"),
	    .frontend_version = json_string(json_get(document, "frontend"), "version"),
	    .python_existing = json_string(json_get(document, "python"), "existing"),
	    .python_version = json_string(json_get(document, "python"), "version"),
	    .torch_backend = json_string(json_get(document, "torch"), "backend"),
	    .torch_version = json_string(json_get(document, "torch"), "version"),
	    .res = (int)json_number(document, "res"),
	    .document = document,
	};
	record_load(document, plan_keys, plan);
	record_load(json_get(document, "pack"), pack_keys, plan);
	record_load(json_get(document, "smoke"), smoke_keys, plan);
	record_load(json_get(document, "since"), since_keys, plan);
	return plan;
}
