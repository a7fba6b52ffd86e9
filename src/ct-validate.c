/* ct-validate: put each workflow through ComfyUI's validator, and execute nothing. */
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "browser/conversion.h"
#include "comfy/question.h"
#include "inspect/drift.h"
#include "inspect/estimate.h"
#include "inspect/validation.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "run/step.h"

static const json *registration, *object_info;

/* ct-convert leaves out the workflows that this lane does not run. */
static json *
conversion_of(const json *workflow)
{
	const char *name = json_string(workflow, "name");
	json *conversion = json_flag(workflow, "selected") ? json_load(job_path(name, "conversion.json"))
	                                                   : conversion_make(workflow);

	if (!conversion)
		die(EXIT_USAGE, "%s has not been converted; run ct-convert first", name);
	if (same(json_string(conversion, "fault"), "tool"))
		die(EXIT_TOOL, "%s", json_string_or(conversion, "error", "the conversion failed"));
	return conversion;
}

static json *
ask_validator(const char *name, json *graph)
{
	struct buf prompt = {0}, extra_data = {0};

	if (!json_flag(registration, "witness"))
		return estimate_validation(graph, object_info);
	if (!file_read(job_path(name, "prompt.json"), JSON_MAX_BYTES, &prompt))
		die(EXIT_USAGE, "%s has no prompt.json; run ct-convert first", name);
	file_read(job_path(name, "extra_data.json"), JSON_MAX_BYTES, &extra_data);
	return question_witness("/ct/validate", strf("{\"extra_data\":%s,\"prompt\":%s}",
	                                             extra_data.data ? extra_data.data : "{}", prompt.data));
}

static void
validate(const json *workflow, json *findings)
{
	const char *name = json_string(workflow, "name");
	bool api_format = same(json_string(workflow, "format"), "api");
	struct validation evidence = {
	    .conversion = conversion_of(workflow),
	    .output_classes = json_get(registration, "output_classes"),
	    .selected = json_flag(workflow, "selected"),
	    .will_run = json_flag(workflow, "selected") && plan_execution_level() != LEVEL_NONE,
	    .expected_error = json_string(json_get(workflow, "expect"), "error"),
	};
	json *graph = json_flag(evidence.conversion, "ok") ? json_load(job_path(name, "prompt.json")) : NULL;
	json *saved = api_format ? NULL : json_load(job_path(name, "workflow.json"));

	if (json_flag(evidence.conversion, "ok"))
		evidence.answer = ask_validator(name, graph);
	judge_validation(&evidence, findings);
	drift_in_editor_file(saved, object_info, json_get(registration, "nodes"), findings);
	drift_in_prompt(graph, object_info, api_format, findings);
	json_free(saved);
	json_free(graph);
}

/* A conversion's error begins with the file, which a finding names by itself. */
static void
place_in_file(json *finding, const char *file)
{
	const char *message = json_string(finding, "message"), *prefix = strf("%s: ", file);

	if (starts_with(message, prefix))
		json_set_string(finding, "message", message + strlen(prefix));
	finding_locate(finding, file, 0);
}

int
main(int argc, char **argv)
{
	const struct cli_option options[] = {RUNDIR_OPTION, {0}};

	cli_parse(&(struct cli){"ct-validate", "", "Have ComfyUI validate each workflow, executing nothing.",
	                        0, 0, options},
	          argc, argv);
	registration = step_need(LEVEL_REGISTRATION);
	object_info = json_load(run_path("object_info.json"));
	struct step *step = step_begin(LEVEL_VALIDATION);
	struct list names = plan_validated();

	if (!names.count)
		return step_skip("the pack has no workflows");
	LIST_EACH (name, names) {
		const json *workflow = plan_workflow(name);
		size_t first = json_count(step->findings);
		validate(workflow, step->findings);
		while (first < json_count(step->findings))
			place_in_file(json_at(step->findings, first++), json_string(workflow, "file"));
	}
	json_set(step->facts, "workflows", json_new_strings(&names));
	if (!json_flag(registration, "witness"))
		json_add_string(json_set(step->facts, "unchecked", json_new_array()),
		                "ComfyUI's own validation, which needs the witness: workflows were only held "
		                "to /object_info");
	return step_finish();
}
