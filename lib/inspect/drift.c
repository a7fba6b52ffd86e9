#include "inspect/drift.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "graph/schema.h"
#include "inspect/filename.h"
#include "run/finding.h"

/* Below this every integer is a double. */
#define EXACT_DIGITS 15

/* What JavaScript prints for an integer: the fewest digits that name the same double, then zeros. */
static char *
as_the_editor_sends(const char *digits)
{
	double value = strtod(digits, NULL);
	char shortest[40], *printed = copy_string(digits);
	size_t length = strlen(digits), at = 0;

	for (int precision = 0; precision <= 16; precision++) {
		snprintf(shortest, sizeof(shortest), "%.*e", precision, value);
		if (strtod(shortest, NULL) == value)
			break;
	}
	memset(printed, '0', length);
	for (const char *digit = shortest; *digit != 'e' && at < length; digit++)
		if (*digit != '.')
			printed[at++] = *digit;
	return printed;
}

static void
check_seeds(const char *label, const json *values, json *findings)
{
	JSON_EACH (value, values) {
		const char *digits =
		    json_object_is_type(value, json_type_int) ? json_object_get_string(value) : "";
		if (strlen(digits) > EXACT_DIGITS && *digits != '-' &&
		    !same(digits, as_the_editor_sends(digits)))
			finding_add(findings, SEVERITY_WARNING, "rounded-seed",
			            "%s: the editor cannot hold %s, and will round it; keep seeds below 2^53",
			            label, digits);
	}
}

static bool
is_control_value(json *value)
{
	const char *word = json_as_string(value);

	return same(word, "fixed") || same(word, "randomize") || starts_with(word, "increment") ||
	       same(word, "decrement");
}

static bool
value_fits(json *value, const char *widget)
{
	if (!value)
		return true;
	if (same(widget, "INT") || same(widget, "FLOAT"))
		return json_is_number(value);
	if (same(widget, "STRING") || same(widget, "COLOR") || same(widget, "TEXTAREA") ||
	    same(widget, "MARKDOWN") || same(widget, DYNAMIC_COMBO))
		return json_as_string(value);
	return !same(widget, "BOOLEAN") || json_object_is_type(value, json_type_boolean);
}

/*
 * Values are saved by position, here from *next on. More than the node declares is common: scripts and
 * uploads add widgets. False once the positions are lost.
 */
static bool
check_widgets(const char *label, const json *values, size_t *next, const struct inputs *inputs,
              json *findings)
{
	for (size_t i = 0; i < inputs->count; i++) {
		const struct input *input = &inputs->items[i];
		if (!input_is_saved(input))
			continue;
		json *value = json_at(values, (*next)++);
		if (*next > json_count(values)) {
			finding_add(
			    findings, SEVERITY_WARNING, "stale-widgets",
			    "%s has more widgets than saved values, from %s on; unless they were added last, "
			    "the values have shifted. Check it in the editor and save it again",
			    label, input->name);
			return false;
		}
		if (!value_fits(value, input->widget)) {
			finding_add(findings, SEVERITY_WARNING, "stale-widgets",
			            "%s: the saved value %s does not fit the %s widget %s. Check it in the "
			            "editor and save it again",
			            label, text_shorten(json_text(value), 60), input->widget, input->name);
			return false;
		}
		*next += (json_is_number(value) || json_has(input->options, "control_after_generate")) &&
		         is_control_value(json_at(values, *next));
		struct inputs branch = input_branch(input, json_as_string(value));
		/* A box may be saved with a further value for each of its numbers. */
		bool on_track = !same(input->widget, "BOUNDING_BOX") &&
		                check_widgets(label, values, next, &branch, findings);
		free(branch.items);
		if (!on_track)
			return false;
	}
	return true;
}

static void
check_saved_nodes(const json *nodes, const json *object_info, const json *pack_nodes, json *findings)
{
	JSON_EACH (node, nodes) {
		const char *type = json_string(node, "type");
		const json *values = json_get(node, "widgets_values");
		if (!type || json_number(node, "mode") != 0 || !json_is_array(values))
			continue;
		const char *label = strf("%s (node %s)", type, json_text(json_get(node, "id")));
		struct inputs inputs = schema_inputs(json_get(object_info, type));
		check_seeds(label, values, findings);
		if (json_includes(pack_nodes, type))
			check_widgets(label, values, &(size_t){0}, &inputs, findings);
		free(inputs.items);
	}
}

void
drift_in_editor_file(const json *workflow, const json *object_info, const json *pack_nodes, json *findings)
{
	check_saved_nodes(json_get(workflow, "nodes"), object_info, pack_nodes, findings);
	JSON_EACH (subgraph, json_get(json_get(workflow, "definitions"), "subgraphs"))
		drift_in_editor_file(subgraph, object_info, pack_nodes, findings);
}

static bool
is_declared(const json *schema, const struct inputs *inputs, const char *name)
{
	/* V3's dynamic inputs are sent as "input.part". */
	return schema_find(inputs, name) || schema_find(inputs, copy_bytes(name, strcspn(name, "."))) ||
	       json_has(json_get(json_get(schema, "input"), "hidden"), name);
}

void
drift_in_prompt(const json *graph, const json *object_info, bool api_format, json *findings)
{
	JSON_EACH_KEY (id, node, graph) {
		const char *type = json_string(node, "class_type");
		const json *schema = json_get(object_info, type);
		struct inputs inputs = schema_inputs(schema);
		JSON_EACH_KEY (name, value, json_get(node, "inputs")) {
			if (names_a_file(json_as_string(value)) && contains(json_as_string(value), "\\"))
				finding_add(findings, SEVERITY_WARNING, "backslash-path",
				            "%s (node %s): %s is %s, which names a file only on Windows",
				            type, id, name, text_shorten(json_as_string(value), 200));
			/* The editor itself sends the values of buttons and previews. */
			if (api_format && schema && !is_declared(schema, &inputs, name) &&
			    !same(name, "upload"))
				finding_add(findings, SEVERITY_WARNING, "undeclared-input",
				            "%s (node %s) has no input %s%s", type, id, name,
				            is_link(value) ? ", but ComfyUI passes the link on; the node "
				                             "raises unless its function takes that name"
				                           : ", so ComfyUI ignores that value");
		}
		free(inputs.items);
	}
}
