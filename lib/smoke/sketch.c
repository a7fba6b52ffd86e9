#include "smoke/sketch.h"

#include <stdarg.h>
#include <stdlib.h>

#include "base/text.h"
#include "graph/links.h"
#include "smoke/widget_values.h"

json *
sketch_lack(struct sketch *sketch, const char *lack)
{
	if (!sketch->lack)
		sketch->lack = lack;
	return NULL;
}

bool
sketch_offers(const struct sketch *sketch, const char *node, const char *input, const char *file)
{
	struct inputs inputs = schema_inputs(json_get(sketch->object_info, node));
	const struct input *list = schema_find(&inputs, input);
	bool found = list && json_includes(list->choices, file);

	free(inputs.items);
	return found;
}

const char *
sketch_add(struct sketch *sketch, const char *type, json *inputs)
{
	JSON_EACH_KEY (id, node, sketch->prompt) {
		if (!same(json_string(node, "class_type"), type) ||
		    !json_object_equal(json_get(node, "inputs"), inputs))
			continue;
		json_free(inputs);
		return id;
	}
	const char *id = strf("%zu", json_count(sketch->prompt) + 1);
	json *node = json_set(sketch->prompt, id, json_new_object());

	json_set_string(node, "class_type", type);
	json_set(node, "inputs", inputs);
	return id;
}

json *
sketch_core(struct sketch *sketch, const char *type, size_t slot, ...)
{
	struct inputs inputs = schema_inputs(json_get(sketch->object_info, type));
	json *values = json_new_object();
	va_list pairs;

	if (!json_has(sketch->object_info, type))
		sketch_lack(sketch, strf("this ComfyUI has no %s", type));
	va_start(pairs, slot);
	for (const char *name; (name = va_arg(pairs, const char *));)
		json_set(values, name, va_arg(pairs, json *));
	va_end(pairs);
	for (const struct input *input = inputs.items; input < inputs.items + inputs.count; input++)
		if (input->required && input->widget && !json_has(values, input->name))
			json_set(values, input->name, widget_default(input));
	free(inputs.items);
	return link_new(sketch_add(sketch, type, values), slot);
}

void
sketch_free(struct sketch *sketch)
{
	json_free(sketch->prompt);
	buf_free(&sketch->inputs);
}
