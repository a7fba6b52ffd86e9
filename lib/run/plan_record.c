#include "run/plan_record.h"

#include "base/text.h"

static const char *const format_names[] = {
    [WORKFLOW_EDITOR] = "editor",
    [WORKFLOW_API] = "api",
    [WORKFLOW_UNREADABLE] = "unreadable",
    [WORKFLOW_OTHER] = "other",
};

const char *
workflow_format_name(enum workflow_format format)
{
	return format_names[format];
}

static enum workflow_format
format_named(const char *name)
{
	for (enum workflow_format format = 0; format < COUNT(format_names); format++)
		if (same(name, format_names[format]))
			return format;
	return WORKFLOW_UNREADABLE;
}

static struct planned_workflow *
read_workflows(const json *entries)
{
	struct planned_workflow *workflows = allocate((json_count(entries) + 1) * sizeof(*workflows)),
	                        *next = workflows;

	JSON_EACH (entry, entries)
		*next++ = (struct planned_workflow){
		    .name = json_string(entry, "name"),
		    .file = json_string_or(entry, "file", ""),
		    .format = format_named(json_string(entry, "format")),
		    .error = json_string(entry, "error"),
		    .skip_reason = json_string(entry, "skip_reason"),
		    .selected = json_flag(entry, "selected"),
		    .in_view = json_flag(entry, "in_view"),
		    .stand_ins = json_flag(entry, "stand_ins"),
		    .for_cuda = json_flag(entry, "for_cuda"),
		    .strict_because = json_string(entry, "strict_because"),
		    .expect = json_get(entry, "expect"),
		    .document = entry,
		};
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
	const json *pack = json_get(document, "pack"), *smoke = json_get(document, "smoke");
	struct plan *plan = allocate(sizeof(*plan));

	*plan = (struct plan){
	    .pack.name = json_string(pack, "name"),
	    .pack.dir = json_string(pack, "dir"),
	    .pack.source = json_string(pack, "source"),
	    .pack.project_name = json_string(pack, "project_name"),
	    .levels = read_levels(json_get(document, "levels")),
	    .workflows = read_workflows(json_get(document, "workflows")),
	    .is_shard = json_get(document, "shard") != NULL,
	    .default_levels = json_flag(document, "default_levels"),
	    .smoke.skip = json_string(smoke, "skip"),
	    .smoke.exclude = json_get(smoke, "exclude"),
	    .smoke.inputs = json_get(smoke, "inputs"),
	    .smoke.budget = json_number(smoke, "budget"),
	    .smoke.timeout = json_number(smoke, "timeout"),
	    .lane = json_string(document, "lane"),
	    .config_file = json_string(document, "config_file"),
	    .server_url = json_string(document, "server_url"),
	    .models = json_string(document, "models"),
	    .custom = json_string(document, "custom"),
	    .execution_skip = json_string(document, "execution_skip"),
	    .comfyui_source = json_string(json_get(document, "comfyui"), "source"),
	    .comfyui_version = json_string(json_get(document, "comfyui"), "version"),
	    .frontend_version = json_string(json_get(document, "frontend"), "version"),
	    .python_existing = json_string(json_get(document, "python"), "existing"),
	    .python_version = json_string(json_get(document, "python"), "version"),
	    .torch_backend = json_string(json_get(document, "torch"), "backend"),
	    .torch_version = json_string(json_get(document, "torch"), "version"),
	    .watch = json_flag(document, "watch"),
	    .cuda = json_flag(document, "cuda"),
	    .novram = json_flag(document, "novram"),
	    .shots = json_flag(document, "shots"),
	    .fresh = json_flag(document, "fresh"),
	    .fail_fast = json_flag(document, "fail_fast"),
	    .repeat = json_flag(document, "repeat"),
	    .index_credentials = json_flag(document, "index_credentials"),
	    .res = (int)json_number(document, "res"),
	    .timeout = json_number(document, "timeout"),
	    .boot_timeout = json_number(document, "boot_timeout"),
	    .install_timeout = json_number(document, "install_timeout"),
	    .constructor_timeout = json_number(document, "constructor_timeout"),
	    .rerun = json_get(document, "rerun"),
	    .claimed_lanes = json_get(document, "claimed_lanes"),
	    .extra_pip_indices = json_get(document, "extra_pip_indices"),
	    .inputs = json_get(document, "inputs"),
	    .expected_nodes = json_get(document, "expected_nodes"),
	    .pytest = json_get(document, "pytest"),
	    .lint_error = json_get(document, "lint_error"),
	    .lint_warning = json_get(document, "lint_warning"),
	    .coverage_inputs = json_get(document, "coverage_inputs"),
	    .javascript_namespaces = json_get(document, "javascript_namespaces"),
	    .document = document,
	};
	return plan;
}
