#include "judge/validation.h"

#include "base/text.h"
#include "judge/missing_files.h"
#include "judge/refusal.h"
#include "run/finding.h"
#include "run/need.h"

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
add_finding(json *findings, const char *rule, const char *message, const char *why_not)
{
	const char *whole = why_not ? strf("%s (%s)", message, why_not) : message;

	FINDING_EACH (earlier, findings)
		if (!earlier.file && same(earlier.message, whole))
			return;
	finding_add(findings, why_not ? SEVERITY_WARNING : SEVERITY_ERROR, rule, "%s", whole);
}

/* In our words where the file is known, else in ComfyUI's. */
static void
add_missing_file(json *findings, const json *needs, const char *id, const char *otherwise,
                 const char *why_not)
{
	bool is_known = false;

	JSON_EACH (need, needs) {
		if (!same(json_string(need, "node_id"), id))
			continue;
		is_known = true;
		add_finding(findings, "missing-file", strf("it needs %s", need_explain(need)), why_not);
	}
	if (!is_known)
		add_finding(findings, "missing-file", otherwise, why_not);
}

static void
judge_node_errors(const struct validation *evidence, json *findings)
{
	const json *graph = json_get(evidence->answer, "graph");
	const json *needs = missing_files(evidence->answer, graph, evidence->schemas);

	JSON_EACH_KEY (id, entry, json_get(evidence->answer, "node_errors")) {
		const json *values = json_get(json_get(graph, id), "inputs");
		JSON_EACH (error, json_get(entry, "errors")) {
			if (evidence->expected_error &&
			    contains(refusal_describe_error(error), evidence->expected_error))
				continue;
			bool missing_file = is_missing_file(error, json_get(entry, "errors"), values);
			const char *why_not = excuse(evidence, error, missing_file);
			const char *message =
			    strf("%s (node %s): %s", json_string_or(entry, "class_type", "?"), id,
			         refusal_describe_error(error));
			if (missing_file)
				add_missing_file(findings, needs, id, message, why_not);
			else
				add_finding(findings, "invalid-input", message, why_not);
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
