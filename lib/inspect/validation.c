#include "inspect/validation.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"
#include "graph/schema.h"
#include "inspect/filename.h"
#include "run/finding.h"
#include "verdict/refusal.h"

static bool
lacks_listed_file(const json *extra, json *value)
{
	const json *config = json_get(extra, "input_config"), *options = json_at(config, 1);
	const json *choices =
	    json_is_array(json_at(config, 0)) ? json_at(config, 0) : json_get(options, "options");

	return (json_is_array(choices) && !json_count(choices)) || options_list_uploads(options) ||
	       names_a_file(json_as_string(json_is_array(value) ? json_at(value, 0) : value));
}

static bool
speaks_of_absence(const char *complaint)
{
	static const char *const signs[] = {"exist", "found", "find", "missing", "no such", "download"};
	char *lower = copy_string(complaint);

	for (char *at = lower; *at; at++)
		*at = (char)tolower((unsigned char)*at);
	for (size_t i = 0; i < COUNT(signs); i++)
		if (contains(lower, signs[i]))
			return true;
	return contains(lower, "invalid") && (contains(lower, " file") || contains(lower, " path"));
}

/* A failed VALIDATE_INPUTS is reported against each input that it takes, so only its words show the cause. */
static bool
check_lacks_file(const json *errors, const json *values)
{
	JSON_EACH (error, errors) {
		const char *value =
		    json_string(values, json_string(json_get(error, "extra_info"), "input_name"));
		const char *complaint = strstr(json_string_or(error, "details", ""), " - ");
		if (same(json_string(error, "type"), "custom_validation_failed") && names_a_file(value) &&
		    (!complaint || contains(complaint, value) || speaks_of_absence(complaint)))
			return true;
	}
	return false;
}

/* errors are all those of its node, and values the node's inputs. */
static bool
is_missing_file(const json *error, const json *errors, const json *values)
{
	const json *extra = json_get(error, "extra_info");
	const char *type = json_string(error, "type");

	if (same(json_string(extra, "exception_type"), "FileNotFoundError"))
		return true;
	if (same(type, "value_not_in_list"))
		return lacks_listed_file(extra, json_get(values, json_string(extra, "input_name")));
	return same(type, "custom_validation_failed") && check_lacks_file(errors, values);
}

static bool
refused_as_expected(const struct validation *evidence)
{
	return evidence->expected_error && refusal_says(evidence->answer, evidence->expected_error);
}

/* Why an error does not fail the level, or NULL. */
static const char *
excuse(const struct validation *evidence, const json *error, bool missing_file)
{
	const char *type = json_string(error, "type");
	bool structural = same(type, "required_input_missing") || same(type, "bad_linked_input");

	if (refused_as_expected(evidence))
		return "it is also refused in the expected way";
	if (json_flag(evidence->answer, "estimated") && !structural)
		return "the node's VALIDATE_INPUTS may still allow it";
	if (!evidence->will_run && missing_file)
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
		const json *values = json_get(json_get(json_get(evidence->answer, "graph"), id), "inputs");
		JSON_EACH (error, json_get(entry, "errors")) {
			if (evidence->expected_error &&
			    contains(refusal_describe_error(error), evidence->expected_error))
				continue;
			bool missing_file = is_missing_file(error, json_get(entry, "errors"), values);
			const char *why_not = excuse(evidence, error, missing_file);
			finding_add(findings, why_not ? SEVERITY_WARNING : SEVERITY_ERROR,
			            missing_file ? "missing-file" : "invalid-input", "%s (node %s): %s%s",
			            json_string_or(entry, "class_type", "?"), id,
			            refusal_describe_error(error), why_not ? strf(" (%s)", why_not) : "");
		}
	}
}

static void
judge_outputs(const struct validation *evidence, json *findings)
{
	const json *answer = evidence->answer;

	if (json_get(answer, "error")) {
		if (!refused_as_expected(evidence))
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
