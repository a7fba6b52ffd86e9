#include "run/plan.h"

#include <strings.h>

#include "base/file.h"
#include "base/secret.h"
#include "base/text.h"
#include "run/rundir.h"

#define SUPPORTED_PYTHONS ">=3.10,<3.14"
#define NEWEST_SUPPORTED_PYTHON "3.13"

static const struct plan *current;

const char *
plan_format_error(const json *stored, const char *folder)
{
	if (json_number(stored, "format") == RUN_FORMAT)
		return NULL;
	return strf("%s has format %g, and this ct reads format %d; use the ct that wrote it", folder,
	            json_number(stored, "format"), RUN_FORMAT);
}

const struct plan *
plan_of(const char *folder)
{
	const char *file = strf("%s/plan.json", folder);

	if (!file_exists(file))
		die(EXIT_USAGE, "%s has no plan.json; run ct-init first, or name another run", folder);
	json *loaded = json_load(file);
	const char *error = plan_format_error(loaded, folder);
	if (json_is_number(json_get(loaded, "format")) && error)
		die(EXIT_USAGE, "%s", error);
	const struct plan *read = plan_from_json(loaded);
	if (!read)
		die(EXIT_USAGE, "%s is not a plan; run ct-init again", file);
	return read;
}

const struct plan *
plan(void)
{
	if (!current) {
		current = plan_of(rundir_name);
		secret_exempt(current->pack.dir);
		msg_log_to(run_path("session.log"));
	}
	return current;
}

void
plan_forget(void)
{
	current = NULL;
}

enum level
plan_execution_level(void)
{
	enum level level = 0;

	while (level < LEVEL_COUNT && !(levels[level].each_workflow && (plan()->levels & LEVEL_BIT(level))))
		level++;
	return level;
}

bool
plan_is_attached(void)
{
	return plan()->server_url != NULL;
}

const struct planned_workflow *
plan_workflow(const char *name)
{
	struct list known = {0};

	WORKFLOW_EACH (workflow, plan())
		if (same(workflow->name, name))
			return workflow;
	WORKFLOW_EACH (workflow, plan()) {
		const char *file = workflow->file;
		if (same(file, name) || same(path_base(file), name))
			return workflow;
		list_add(&known, workflow->name);
	}
	const char *nearest = text_nearest(name, &known);
	if (nearest)
		die(EXIT_USAGE, "the plan has no workflow \"%s\"; did you mean \"%s\"?", name, nearest);
	die(EXIT_USAGE, "the plan has no workflow \"%s\"; %s/plan.json lists them", name, rundir_name);
}

struct list
plan_selected(void)
{
	struct list names = {0};

	WORKFLOW_EACH (workflow, plan())
		if (workflow->selected)
			list_add(&names, workflow->name);
	return names;
}

struct list
plan_selected_or(const struct list *operands)
{
	struct list names = {0};

	if (!operands->count)
		return plan_selected();
	LIST_EACH (operand, *operands) {
		const struct planned_workflow *workflow = plan_workflow(operand);
		if (!workflow->selected)
			die(EXIT_USAGE, "the plan skips %s: %s", operand,
			    workflow->skip_reason ? workflow->skip_reason : "");
		list_add(&names, workflow->name);
	}
	return names;
}

static struct list
in_view(bool with_unreadable)
{
	struct list names = {0};

	WORKFLOW_EACH (workflow, plan()) {
		bool readable = workflow->format == WORKFLOW_EDITOR || workflow->format == WORKFLOW_API;
		if (readable ? workflow->in_view : workflow->selected && with_unreadable)
			list_add(&names, workflow->name);
	}
	return names;
}

struct list
plan_pictured(void)
{
	return in_view(false);
}

struct list
plan_prepared_or(const struct list *operands)
{
	bool validates = plan()->levels & LEVEL_BIT(LEVEL_VALIDATION);

	return validates && !operands->count ? in_view(true) : plan_selected_or(operands);
}

const char *
plan_nothing_to_run(void)
{
	if (plan_execution_level() == LEVEL_NONE || plan_selected().count || plan()->execution_skip ||
	    plan()->default_levels)
		return NULL;
	return strf(
	    "%s has no workflow to run. Add a workflow to example_workflows/ (ct-smoke can write some), "
	    "and to the lane's list if there is one; drop the level from [test] levels; "
	    "or set skip_workflow = true under [test.%s]",
	    levels[plan_execution_level()].name, plan()->lane);
}

bool
plan_tests_release(void)
{
	return (plan()->levels & LEVEL_BIT(LEVEL_RELEASE)) && !plan_is_attached();
}

bool
plan_names_pack(const char *name)
{
	const char *project = plan()->pack.project_name;

	return strcasecmp(name, plan()->pack.name) == 0 || (project && strcasecmp(name, project) == 0);
}

const char *
plan_skips_made_up_cases(void)
{
	return plan()->smoke.skip;
}

bool
plan_shard_has(size_t position)
{
	const json *shard = json_get(plan()->document, "shard");

	return !shard ||
	       position % (size_t)json_number(shard, "count") + 1 == (size_t)json_number(shard, "index");
}

bool
plan_needs_browser(void)
{
	bool any = false, runs_editor_format = false, views_editor_format = false;

	WORKFLOW_EACH (workflow, plan()) {
		bool selected = workflow->selected, editor = workflow->format == WORKFLOW_EDITOR;
		any |= selected;
		runs_editor_format |= editor && selected;
		views_editor_format |= editor && workflow->in_view;
	}
	bool shots = plan()->shots;
	for (enum level level = 0; level < LEVEL_COUNT; level++) {
		enum browser_use use = levels[level].browser;
		if (!(plan()->levels & LEVEL_BIT(level)))
			continue;
		if (use == BROWSER_ALWAYS && (any || !levels[level].each_workflow))
			return true;
		if (shots && use == BROWSER_FOR_SHOTS && plan_pictured().count)
			return true;
		if (shots && use == BROWSER_TO_CONVERT_OR_SHOOT && any)
			return true;
		if (use == BROWSER_TO_CONVERT ? views_editor_format
		                              : use == BROWSER_TO_CONVERT_OR_SHOOT && runs_editor_format)
			return true;
	}
	return false;
}

const char *
plan_python_request(void)
{
	return plan()->python_version ? plan()->python_version : SUPPORTED_PYTHONS;
}

const char *
plan_newest_python(void)
{
	return plan()->python_version ? plan()->python_version : NEWEST_SUPPORTED_PYTHON;
}

const char *
plan_rerun_command(const char *option, const char *value)
{
	struct list words = json_strings(plan()->rerun), quoted = {0};

	if (!words.count || !value)
		return NULL;
	list_extend(&words, WORDS(option, value));
	LIST_EACH (word, words)
		list_add(&quoted, text_shell_quote(word));
	return list_join(&quoted, " ");
}
