#include "graph/schema.h"

#include <stdlib.h>

#include "base/text.h"

/* ComfyUI's own limit. */
#define LONGEST_ROW 100

/* The keys of ComfyWidgets in the frontend, but for the upload button. */
static bool
editor_draws(const char *type)
{
	static const char *const types[] = {
	    "INT",      "FLOAT",   "STRING",       "BOOLEAN",    "COMBO",        "MARKDOWN",       "TEXTAREA",
	    "COLOR",    "COLORS",  "CURVE",        "RANGE",      "BOUNDING_BOX", "BOUNDING_BOXES", "CHART",
	    "GALLERIA", "PAINTER", "IMAGECOMPARE", DYNAMIC_COMBO};

	for (size_t i = 0; i < COUNT(types); i++)
		if (same(type, types[i]))
			return true;
	return false;
}

static const char *
widget_of(const struct input *input)
{
	const char *asked = json_string(input->options, "widgetType");

	if (input_is_forced(input))
		return NULL;
	if (editor_draws(asked))
		return asked;
	/* One that asks for another widget, or for no socket, is drawn by the pack's scripts. */
	return editor_draws(input->type) || asked || json_flag(input->options, "socketless") ? input->type
	                                                                                     : NULL;
}

static struct input
read_input(const char *name, const json *spec, bool required)
{
	json *first = json_at(spec, 0);
	struct input input = {
	    .name = name, .type = json_as_string(first), .options = json_at(spec, 1), .required = required};

	input.choices = json_is_array(first) ? first : json_get(input.options, "options");
	input.computed = !first;
	if (!input.type)
		input.type = json_is_array(first) ? "COMBO" : "*";
	input.widget = widget_of(&input);
	return input;
}

static struct inputs
read_groups(const json *declared, const char *parent)
{
	static const char *const groups[] = {"required", "optional"};
	struct buf items = {0};

	for (size_t i = 0; i < COUNT(groups); i++) {
		JSON_EACH_KEY (name, spec, json_get(declared, groups[i])) {
			struct input input =
			    read_input(parent ? strf("%s.%s", parent, name) : name, spec, i == 0);
			buf_add(&items, &input, sizeof(input));
		}
	}
	return (struct inputs){(struct input *)items.data, items.length / sizeof(struct input)};
}

struct inputs
schema_inputs(const json *node)
{
	return read_groups(json_get(node, "input"), NULL);
}

const struct input *
schema_find(const struct inputs *inputs, const char *name)
{
	for (size_t i = 0; i < inputs->count; i++)
		if (same(inputs->items[i].name, name))
			return &inputs->items[i];
	return NULL;
}

bool
input_is_dynamic(const struct input *input)
{
	return starts_with(input->type, "COMFY_");
}

bool
input_is_forced(const struct input *input)
{
	return json_flag(input->options, "forceInput") ||
	       (!input->required && json_flag(input->options, "defaultInput"));
}

bool
input_is_saved(const struct input *input)
{
	return input->widget && !same(input->widget, "IMAGECOMPARE");
}

bool
input_takes_several(const struct input *input)
{
	return json_flag(input->options, "multiselect") || json_flag(input->options, "multi_select") ||
	       json_is_object(json_get(input->options, "multi_select"));
}

const char *
input_link_type(const struct input *input)
{
	if (same(input->type, "COMFY_MATCHTYPE_V3"))
		return json_string_or(json_get(input->options, "template"), "allowed_types", "*");
	return json_string_or(input->options, "slotType", input->type);
}

struct inputs
input_branch(const struct input *input, const char *key)
{
	JSON_EACH (choice, input->choices)
		if (same(json_string(choice, "key"), key))
			return read_groups(json_get(choice, "inputs"), input->name);
	return (struct inputs){0};
}

struct inputs
input_row(const struct input *input)
{
	const json *template = same(input->type, AUTOGROW) ? json_get(input->options, "template") : NULL;
	const json *names = json_get(template, "names");
	double length = names ? (double)json_count(names) : json_number(template, "max");
	struct inputs pattern = schema_inputs(template);
	struct buf items = {0};

	for (size_t i = 0; pattern.count && (double)i < length && i < LONGEST_ROW; i++) {
		const char *name = json_as_string(json_at(names, i));
		struct input socket = pattern.items[0];
		socket.name = name ? strf("%s.%s", input->name, name)
		                   : strf("%s.%s%zu", input->name, json_string_or(template, "prefix", ""), i);
		socket.widget = NULL;
		/* ComfyUI does not ask whether the row itself is optional. */
		socket.required &= (double)i < json_number(template, "min");
		buf_add(&items, &socket, sizeof(socket));
	}
	free(pattern.items);
	return (struct inputs){(struct input *)items.data, items.length / sizeof(struct input)};
}

bool
options_list_uploads(const json *options)
{
	JSON_EACH_KEY (key, value, options)
		if (ends_with(key, "_upload") && json_object_get_boolean(value))
			return true;
	return false;
}

struct list
schema_types(const char *type)
{
	struct list types = text_split(type, ",");

	for (size_t i = 0; i < types.count; i++)
		types.items[i] = text_trim(types.items[i]);
	return types;
}

bool
schema_types_fit(const char *output, const char *input)
{
	struct list offered = schema_types(output), taken = schema_types(input);

	if (list_has(&offered, "*") || list_has(&taken, "*") || starts_with(output, "COMFY_") ||
	    starts_with(input, "COMFY_"))
		return true;
	LIST_EACH (type, offered)
		if (list_has(&taken, type))
			return true;
	return false;
}

bool
schema_type_covers(const char *wide, const char *narrow)
{
	struct list covered = schema_types(wide), members = schema_types(narrow);

	if (list_has(&covered, "*") || same(wide, "COMFY_MATCHTYPE_V3"))
		return true;
	LIST_EACH (type, members)
		if (!list_has(&covered, type))
			return false;
	return true;
}

const char *
schema_output_type(const json *node, size_t slot)
{
	json *type = json_at(json_get(node, "output"), slot);

	return json_is_array(type) ? "COMBO" : json_as_string(type);
}

bool
is_link(json *value)
{
	return json_is_array(value) && json_count(value) == 2 && json_as_string(json_at(value, 0)) &&
	       json_is_number(json_at(value, 1));
}

json *
schema_pack_modules(const json *object_info)
{
	json *modules = json_new_array();

	JSON_EACH_KEY (type, schema, object_info) {
		const char *module = json_string(schema, "python_module");
		if (starts_with(module, "custom_nodes.") && !json_includes(modules, module))
			json_add_string(modules, module);
	}
	return modules;
}
