#include "judge/stale_values.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/filename.h"
#include "base/text.h"
#include "graph/editor_file.h"
#include "graph/widgets.h"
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
check_seed(const char *label, json *value, json *findings)
{
	const char *digits = json_object_is_type(value, json_type_int) ? json_object_get_string(value) : "";

	if (strlen(digits) > EXACT_DIGITS && *digits != '-' && !same(digits, as_the_editor_sends(digits)))
		finding_add(findings, SEVERITY_WARNING, "rounded-seed",
		            "%s: the editor cannot hold %s, and will round it; keep seeds below 2^53", label,
		            digits);
}

static void
check_seeds(const char *label, const json *values, json *findings)
{
	JSON_EACH (value, values)
		check_seed(label, value, findings);
	JSON_EACH_KEY (name, value, values)
		check_seed(label, value, findings);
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

/* Had a widget been put in before the end, the last saved value would belong to one of those that have none.
 */
static bool
may_have_shifted(const struct widgets *widgets, size_t saved)
{
	json *last = saved ? widgets->items[saved - 1].value : NULL;

	for (size_t i = saved; last && i < widgets->count; i++) {
		const struct input *input = &widgets->items[i].input;
		if (input->choices && json_as_string(last) && !same(input->widget, DYNAMIC_COMBO)
		        ? json_includes(input->choices, json_as_string(last))
		        : !json_as_string(json_at(input->choices, 0)) && value_fits(last, input->widget))
			return true;
	}
	return false;
}

/* More values than the node declares is common: scripts and uploads add widgets. */
static bool
check_values(const char *label, const struct widgets *widgets, json *findings)
{
	for (size_t i = 0; i < widgets->count; i++) {
		const struct widget *widget = &widgets->items[i];
		if (!widget->saved && widgets->form == WIDGETS_BY_POSITION) {
			if (!may_have_shifted(widgets, i))
				return true;
			finding_add(
			    findings, SEVERITY_WARNING, "stale-widgets",
			    "%s has more widgets than saved values, from %s on; unless they were added last, "
			    "the values have shifted. Check it in the editor and save it again",
			    label, widget->input.name);
			return false;
		}
		if (!value_fits(widget->value, widget->input.widget)) {
			finding_add(findings, SEVERITY_WARNING, "stale-widgets",
			            "%s: the saved value %s does not fit the %s widget %s. Check it in the "
			            "editor and save it again",
			            label, text_shorten(json_text(widget->value), 60), widget->input.widget,
			            widget->input.name);
			return false;
		}
	}
	return true;
}

/* The names are in the order of the positions, which is all that some frontends load by. */
static void
check_order(const char *label, const json *node, const struct widgets *widgets, json *findings)
{
	size_t at = 0;

	JSON_EACH_KEY (name, value, widgets_by_name(node)) {
		/* What was an input neither then nor now is a control, or a script's widget. */
		if (at == widgets->count || (!widgets_find(widgets, name) && !editor_node_input(node, name)))
			continue;
		const char *loaded_by = widgets->items[at++].input.name;
		if (same(name, loaded_by))
			continue;
		finding_add(
		    findings, SEVERITY_WARNING, "stale-widgets",
		    "%s: an editor that loads values by position gives %s the one saved for %s. Check "
		    "it in the editor and save it again",
		    label, loaded_by, name);
		return;
	}
}

static void
check_widgets(const char *label, const json *node, const json *schema, json *findings)
{
	struct inputs inputs = schema_inputs(schema);
	struct widgets widgets = widgets_read(node, &inputs);

	if (widgets.form != WIDGETS_BY_SCRIPT && check_values(label, &widgets, findings))
		check_order(label, node, &widgets, findings);
	free(widgets.items);
	free(inputs.items);
}

void
stale_values_in_editor_file(const json *workflow, const json *object_info, const json *pack_nodes,
                            json *findings)
{
	json *nodes = editor_active_nodes(workflow);

	JSON_EACH (node, nodes) {
		const char *type = json_string(node, "type");
		const char *label = strf("%s (node %s)", type, editor_node_id(node));
		check_seeds(label, json_get(node, "widgets_values"), findings);
		if (json_includes(pack_nodes, type))
			check_widgets(label, node, json_get(object_info, type), findings);
	}
	json_free(nodes);
}

static bool
is_declared(const json *schema, const struct inputs *inputs, const char *name)
{
	/* V3's dynamic inputs are sent as "input.part". */
	return schema_find(inputs, name) || schema_find(inputs, copy_bytes(name, strcspn(name, "."))) ||
	       json_has(json_get(json_get(schema, "input"), "hidden"), name);
}

void
stale_values_in_prompt(const json *graph, const json *object_info, const json *open_ended, bool api_format,
                       json *findings)
{
	JSON_EACH_KEY (id, node, graph) {
		const char *type = json_string(node, "class_type");
		const json *schema = json_get(object_info, type);
		struct inputs inputs = schema_inputs(schema);
		JSON_EACH_KEY (name, value, json_get(node, "inputs")) {
			/* Users choose a model again anyway, since they sort their own into other folders. */
			if (schema && names_a_file(json_as_string(value)) &&
			    file_kind_of(json_as_string(value)) != FILE_MODEL &&
			    contains(json_as_string(value), "\\"))
				finding_add(findings, SEVERITY_WARNING, "backslash-path",
				            "%s (node %s): %s is %s, which names a file only on Windows",
				            type, id, name, text_shorten(json_as_string(value), 200));
			/* The editor itself sends the values of buttons and previews. */
			if (api_format && schema && !json_includes(open_ended, type) &&
			    !is_declared(schema, &inputs, name) && !same(name, "upload"))
				finding_add(findings, SEVERITY_WARNING, "undeclared-input",
				            "%s (node %s) has no input %s%s", type, id, name,
				            is_link(value) ? ", but ComfyUI passes the link on; the node "
				                             "raises unless its function takes that name"
				                           : ", so ComfyUI ignores that value");
		}
		free(inputs.items);
	}
}
