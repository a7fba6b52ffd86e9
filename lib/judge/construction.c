#include "judge/construction.h"

#include <stdlib.h>

#include "base/text.h"
#include "graph/schema.h"
#include "judge/missing_pack.h"
#include "judge/traceback.h"
#include "run/finding.h"

/* An output of any type passes on what it is given, and so makes none. */
static bool
is_made(const char *type, const json *object_info)
{
	JSON_EACH_KEY (name, schema, object_info)
		for (size_t slot = 0; slot < json_count(json_get(schema, "output")); slot++) {
			const char *output = schema_output_type(schema, slot);
			if (output && !same(output, "*") && !starts_with(output, "COMFY_") &&
			    schema_types_fit(output, type))
				return true;
		}
	return false;
}

/* The type of an optional socket that no node here can feed; else NULL. */
static const char *
unfed_type(const struct input *input, const json *object_info)
{
	const char *type = input && !input->required && !input->widget ? input_link_type(input) : NULL;

	return type && !is_made(type, object_info) ? type : NULL;
}

static void
check_method(const char *node, const json *account, const json *object_info, json *findings)
{
	const char *function = json_string_or(account, "function", "");
	const json *method = json_get(account, "method");
	struct list required = json_strings(json_get(account, "required"));
	struct list optional = json_strings(json_get(account, "optional")), passed = {0};
	struct list needs = json_strings(json_get(method, "needs"));
	struct inputs inputs = schema_inputs(json_get(object_info, node));
	/* A decorator may add or remove arguments, whatever the signature beneath it says. */
	bool in_doubt = json_flag(method, "decorated");
	/* Another program replaces such a node before the workflow runs. */
	bool never_runs = json_flag(account, "only_raises");
	enum severity severity = in_doubt || never_runs ? SEVERITY_WARNING : SEVERITY_ERROR;

	list_extend(&passed, required.items);
	list_extend(&passed, optional.items);
	LIST_EACH (input, passed) {
		if (json_flag(method, "takes_any") || json_includes(json_get(method, "takes"), input))
			continue;
		const char *unfed = unfed_type(schema_find(&inputs, input), object_info);
		finding_add(findings, unfed ? SEVERITY_WARNING : severity, "input-not-taken",
		            "%s declares the input %s, which %s() does not take%s", node, input, function,
		            unfed ? strf("; it is optional, and no node here makes its type, %s", unfed)
		                  : "");
	}
	LIST_EACH (parameter, needs) {
		const struct input *input = schema_find(&inputs, parameter);
		/* The editor always sends a widget's value, optional or not. */
		if (list_has(&required, parameter) || json_flag(account, "open_ended") ||
		    (input && input->widget))
			continue;
		if (list_has(&optional, parameter) || json_includes(json_get(account, "hidden"), parameter))
			finding_add(findings, SEVERITY_WARNING, "optional-without-default",
			            "%s: the input %s may be left out, but has no default in %s()", node,
			            parameter, function);
		else
			finding_add(findings, severity, "parameter-not-declared",
			            "%s: %s() needs %s, which is not one of the node's inputs", node,
			            function, parameter);
	}
	free(inputs.items);
}

static void
check_function(const char *node, const json *account, const json *object_info, json *findings)
{
	const char *function = json_string_or(account, "function", "");
	struct list methods = json_strings(json_get(account, "methods"));
	const char *nearest = text_nearest(function, &methods);
	/* With no outputs it is never run: such nodes exist for the editor's sake. */
	bool can_run = json_flag(account, "is_output") || json_number(account, "RETURN_TYPES") > 0 ||
	               json_string(account, "RETURN_TYPES");

	if (json_get(account, "method") && can_run)
		check_method(node, account, object_info, findings);
	else if (can_run)
		finding_add(findings, SEVERITY_ERROR, "function-missing",
		            "%s: FUNCTION is %s, which names no method%s", node, function,
		            nearest ? strf("; did you mean %s?", nearest) : "");
}

static void
check_returns(const char *node, const json *account, json *findings)
{
	static const char *const tuples[] = {"RETURN_TYPES", "RETURN_NAMES", "OUTPUT_IS_LIST"};
	const json *types = json_get(account, "RETURN_TYPES");

	for (size_t i = 0; i < COUNT(tuples); i++) {
		double length = json_number(account, tuples[i]);
		if (json_string(account, tuples[i]))
			finding_add(findings, SEVERITY_WARNING, "returns-disagree",
			            "%s: %s is a string; a tuple of one needs a comma", node, tuples[i]);
		else if (length > 0 && json_is_number(types) &&
		         length != json_number(account, "RETURN_TYPES"))
			finding_add(findings, SEVERITY_WARNING, "returns-disagree",
			            "%s: %s has %.0f entries, and RETURN_TYPES %.0f", node, tuples[i], length,
			            json_number(account, "RETURN_TYPES"));
	}
}

void
judge_construction(const char *node, const json *account, const json *object_info, const char *pack,
                   json *findings)
{
	const char *traceback = traceback_text(account);
	struct place place = traceback_blame(traceback, pack);
	size_t first = json_count(findings);

	if (json_string(account, "mishap")) {
		finding_add(findings, SEVERITY_ERROR, "constructor-failed", "constructing %s %s", node,
		            json_string(account, "mishap"));
	} else if (blames_missing_pack(json_string(account, "exception_message"), pack,
	                               schema_pack_modules(object_info))) {
		finding_add(findings, SEVERITY_WARNING, "needs-pack",
		            "%s needs another pack, and was not checked: %s", node,
		            traceback_headline(account));
		/* It would only show how the node looked for the pack. */
		traceback = NULL;
	} else if (!json_flag(account, "constructed")) {
		finding_add(findings, SEVERITY_ERROR, "constructor-failed", "constructing %s raised %s", node,
		            traceback_headline(account));
	} else {
		check_function(node, account, object_info, findings);
		check_returns(node, account, findings);
	}
	if (!place.file)
		place = traceback_blame(json_string(account, "place"), pack);
	for (size_t i = first; i < json_count(findings); i++) {
		struct finding finding = finding_load(json_at(findings, i));
		finding.file = place.file;
		finding.line = place.line;
		finding.traceback = traceback && *traceback ? traceback : NULL;
		finding_save(&finding);
	}
}
