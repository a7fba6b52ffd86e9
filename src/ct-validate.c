/* ct-validate: put each workflow through ComfyUI's validator, and execute nothing. */
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "graph/registered.h"
#include "judge/schema_check.h"
#include "judge/stale_values.h"
#include "judge/validation.h"
#include "run/job.h"
#include "run/need.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "run/status.h"
#include "run/step.h"
#include "server/supplied_files.h"
#include "server/validator.h"

static const json *registration;

static json *
conversion_of(const char *name)
{
	json *conversion = json_load(job_path(name, "conversion.json"));

	if (!conversion)
		die(EXIT_USAGE, "%s has not been converted; run ct-convert first", name);
	if (fault_of(conversion) == EXIT_TOOL)
		die(EXIT_TOOL, "%s", json_string_or(conversion, "error", "the conversion failed"));
	return conversion;
}

static json *
ask_validator(const char *name, const json *supply)
{
	struct buf prompt = {0};

	if (!json_flag(registration, "witness"))
		return schema_check(json_load(job_prompt_path(name)), registered_schemas());
	if (!file_read(job_prompt_path(name), JSON_MAX_BYTES, &prompt))
		die(EXIT_USAGE, "%s has no prompt.json; run ct-convert first", name);
	supplied_files_place(supply);
	return validator_ask(name, prompt.data);
}

/* Returns whether anything of it was left to validate. */
static bool
validate(const struct planned_workflow *workflow, struct step *step)
{
	const char *name = workflow->name;
	bool api_format = workflow->format == WORKFLOW_API, selected = workflow->selected;
	struct validation evidence = {
	    .conversion = conversion_of(name),
	    .output_classes = json_get(registration, "output_classes"),
	    .schemas = registered_schemas(),
	    .selected = selected,
	    .will_run = selected && plan_execution_level() != LEVEL_NONE,
	    .expected_error = json_string(workflow->expect, "error"),
	};
	json *supply = selected ? job_obtain(name, "supply.json", "ct-supply") : NULL;
	json *graph = json_load(job_path(name, "prompt.json"));
	json *saved = api_format ? NULL : json_load(job_path(name, "workflow.json"));
	bool has_nothing_left = json_string(supply, "skip") != NULL;

	if (json_flag(evidence.conversion, "ok") && !has_nothing_left)
		evidence.answer = ask_validator(name, supply);
	if (!has_nothing_left)
		judge_validation(&evidence, step->findings);
	if (json_flag(supply, "allowed") && needs_sum_up(json_get(supply, "needs")))
		json_set_flag(step->facts, "partial", true);
	if (json_count(json_get(supply, "stand_ins")))
		json_set_flag(step->facts, "on_stand_ins", true);
	stale_values_in_editor_file(saved, registered_schemas(), json_get(registration, "nodes"),
	                            step->findings);
	stale_values_in_prompt(graph, registered_schemas(), json_get(evidence.answer, "open_ended"),
	                       api_format, step->findings);
	json_free(saved);
	json_free(graph);
	json_free(supply);
	return !has_nothing_left;
}

/* A conversion's error begins with the file, which a finding names by itself. */
static void
place_in_file(json *document, const char *file)
{
	struct finding finding = finding_load(document);

	if (starts_with(finding.message, strf("%s: ", file)))
		finding.message += strlen(file) + strlen(": ");
	finding.file = file;
	finding.line = 0;
	finding_save(&finding);
}

int
main(int argc, char **argv)
{
	const struct cli_option options[] = {RUNDIR_OPTION, {0}};

	cli_parse(&(struct cli){"ct-validate", "", "Have ComfyUI validate each workflow, executing nothing.",
	                        0, 0, options},
	          argc, argv);
	registration = step_need(LEVEL_REGISTRATION);
	struct step *step = step_begin(LEVEL_VALIDATION);
	struct list names = plan_prepared_or(&(struct list){0});
	json *unchecked = json_set(step->facts, "unchecked", json_new_array());
	bool validated_any = false;

	if (!names.count)
		return step_skip("the pack has no workflows");
	LIST_EACH (name, names) {
		const struct planned_workflow *workflow = plan_workflow(name);
		size_t first = json_count(step->findings);
		validated_any |= validate(workflow, step);
		while (first < json_count(step->findings))
			place_in_file(json_at(step->findings, first++), workflow->file);
	}
	json_set(step->facts, "workflows", json_new_strings(&names));
	if (!json_flag(registration, "witness"))
		json_add_string(unchecked,
		                "ComfyUI's own validation, which needs the witness: workflows were only held "
		                "to /object_info");
	if (json_flag(step->facts, "partial"))
		json_add_string(unchecked, "the parts of workflows that depend on what this machine lacks");
	if (!validated_any && !findings_sum_up(step->findings))
		return step_skip("every workflow needs what this machine lacks");
	return step_finish();
}
