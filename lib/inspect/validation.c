#include "inspect/validation.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"
#include "run/finding.h"
#include "verdict/refusal.h"

bool
names_a_file(const char *value)
{
	const char *dot = value ? strrchr(value, '.') : NULL;
	bool has_letter = false;

	if (!dot || strchr(value, '\n'))
		return false;
	/* An input may be marked with its folder: "a.png [output]". */
	size_t length = strcspn(dot + 1, " ");
	for (size_t i = 1; i <= length; i++) {
		if (!isalnum((unsigned char)dot[i]))
			return false;
		has_letter |= isalpha((unsigned char)dot[i]) != 0;
	}
	return has_letter && length >= 2 && length <= 12 && (!dot[length + 1] || ends_with(dot, "]"));
}

static bool
is_missing_file(const json *error, const json *node)
{
	const json *extra = json_get(error, "extra_info");
	const char *type = json_string(error, "type");
	const json *choices = json_at(json_get(extra, "input_config"), 0);

	if (same(json_string(extra, "exception_type"), "FileNotFoundError"))
		return true;
	if (same(type, "value_not_in_list"))
		return (json_is_array(choices) && !json_count(choices)) ||
		       names_a_file(json_string(json_get(node, "inputs"), json_string(extra, "input_name")));
	/* A failed VALIDATE_INPUTS is reported against each input that it takes, so any may be the file. */
	JSON_EACH_KEY (name, value, same(type, "custom_validation_failed") ? json_get(node, "inputs") : NULL)
		if (names_a_file(json_as_string(value)))
			return true;
	return false;
}

/* Why an error does not fail the level, or NULL. */
static const char *
excuse(const struct validation *evidence, const json *error, const json *node)
{
	const char *type = json_string(error, "type");
	bool structural = same(type, "required_input_missing") || same(type, "bad_linked_input");

	if (json_flag(evidence->answer, "estimated") && !structural)
		return "the node's VALIDATE_INPUTS may still allow it";
	if (!evidence->will_run && is_missing_file(error, node))
		return "it is not run here";
	/* Choices and checks may depend on the machine: a device, a GPU library. */
	if (!evidence->selected &&
	    (same(type, "value_not_in_list") || same(type, "custom_validation_failed")))
		return "it is not run here";
	return NULL;
}

static void
judge_node_errors(const struct validation *evidence, json *findings)
{
	JSON_EACH_KEY (id, entry, json_get(evidence->answer, "node_errors")) {
		const json *node = json_get(json_get(evidence->answer, "graph"), id);
		JSON_EACH (error, json_get(entry, "errors")) {
			const char *why_not = excuse(evidence, error, node);
			finding_add(findings, why_not ? SEVERITY_WARNING : SEVERITY_ERROR,
			            is_missing_file(error, node) ? "missing-file" : "invalid-input",
			            "%s (node %s): %s%s", json_string_or(entry, "class_type", "?"), id,
			            refusal_describe_error(error), why_not ? strf(" (%s)", why_not) : "");
		}
	}
}

static void
judge_outputs(const struct validation *evidence, json *findings)
{
	const json *answer = evidence->answer;

	if (json_get(answer, "error")) {
		finding_add(findings, SEVERITY_ERROR, "refused", "ComfyUI refuses it: %s",
		            refusal_describe(answer));
		return;
	}
	if (!json_count(json_get(answer, "outputs")))
		finding_add(findings, SEVERITY_ERROR, "refused", "ComfyUI's validator chose no output");
	JSON_EACH_KEY (id, node, json_get(answer, "graph"))
		if (json_includes(evidence->output_classes, json_string(node, "class_type")) &&
		    !json_includes(json_get(answer, "outputs"), id))
			finding_add(findings, SEVERITY_ERROR, "output-dropped",
			            "ComfyUI would not run the output %s (node %s); %s",
			            json_string(node, "class_type"), id, REFUSAL_DROPPED_OUTPUT_HINT);
}

void
judge_validation(const struct validation *evidence, json *findings)
{
	const json *conversion = evidence->conversion;

	if (!json_flag(conversion, "ok"))
		/* A workflow for another lane may use nodes that only exist there. */
		finding_add(findings, evidence->selected ? SEVERITY_ERROR : SEVERITY_WARNING,
		            json_count(json_get(conversion, "missing_types")) ? "unknown-node"
		                                                              : "unreadable-workflow",
		            "%s", json_string_or(conversion, "error", "it could not be converted"));
	else if (json_string(evidence->answer, "mishap"))
		finding_add(findings, SEVERITY_ERROR, "validation-failed", "validating it %s",
		            json_string(evidence->answer, "mishap"));
	else if (refusal_node(evidence->answer) && json_count(json_get(evidence->answer, "node_errors")))
		judge_node_errors(evidence, findings);
	else
		judge_outputs(evidence, findings);
}
