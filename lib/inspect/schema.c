#include "inspect/schema.h"

#include "base/text.h"

static struct input
read_input(const char *name, const json *spec, bool required)
{
	static const char *const widget_types[] = {"INT", "FLOAT", "STRING", "BOOLEAN", "COMBO"};
	json *first = json_at(spec, 0);
	struct input input = {
	    .name = name, .type = json_as_string(first), .options = json_at(spec, 1), .required = required};

	input.choices = json_is_array(first) ? first : json_get(input.options, "options");
	if (!input.type)
		input.type = json_is_array(first) ? "COMBO" : "*";
	for (size_t i = 0; i < COUNT(widget_types); i++)
		input.is_widget |=
		    same(input.type, widget_types[i]) && !json_flag(input.options, "forceInput");
	return input;
}

struct inputs
schema_inputs(const json *node)
{
	static const char *const groups[] = {"required", "optional"};
	struct buf items = {0};

	for (size_t i = 0; i < COUNT(groups); i++) {
		JSON_EACH_KEY (name, spec, json_get(json_get(node, "input"), groups[i])) {
			struct input input = read_input(name, spec, i == 0);
			buf_add(&items, &input, sizeof(input));
		}
	}
	return (struct inputs){(struct input *)items.data, items.length / sizeof(struct input)};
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
schema_types_fit(const char *output, const char *input)
{
	struct list offered = text_split(output, ", "), taken = text_split(input, ", ");

	if (list_has(&offered, "*") || list_has(&taken, "*") || starts_with(output, "COMFY_") ||
	    starts_with(input, "COMFY_"))
		return true;
	LIST_EACH (type, offered)
		if (list_has(&taken, type))
			return true;
	return false;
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
