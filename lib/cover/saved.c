#include "cover/saved.h"

#include <stdlib.h>

#include "graph/widgets.h"

static bool
equals(json *a, json *b)
{
	if (json_is_number(a) && json_is_number(b) && json_object_get_type(a) != json_object_get_type(b))
		return json_object_get_double(a) == json_object_get_double(b);
	return json_object_equal(a, b);
}

static bool
holds(const json *array, json *value)
{
	JSON_EACH (item, array)
		if (equals(item, value))
			return true;
	return false;
}

static enum saved
saved_by_editor(const json *use, const json *schema, const char *input, json *value)
{
	const json *node = json_get(use, "node");
	struct inputs inputs = schema_inputs(schema);
	struct widgets widgets = widgets_read(node, &inputs);
	const struct widget *widget = widgets.certain ? widgets_find(&widgets, input) : NULL;
	/* A name needs no schema. */
	json *saved = widget ? widget->value : json_get(widgets_by_name(node), input);
	bool unplaced = !widget && !widgets_by_name(node);

	free(inputs.items);
	free(widgets.items);
	if (equals(saved, value))
		return SAVED_SURELY;
	if (holds(json_get(use, "outer"), value) ||
	    (unplaced && holds(json_get(node, "widgets_values"), value)))
		return SAVED_PERHAPS;
	return SAVED_NOT;
}

enum saved
saved_in(const json *uses, const json *schema, const char *input, json *value)
{
	enum saved best = SAVED_NOT;

	JSON_EACH (use, uses) {
		enum saved saved = SAVED_NOT;
		if (!json_flag(use, "is_api"))
			saved = saved_by_editor(use, schema, input, value);
		else if (equals(json_get(json_get(json_get(use, "node"), "inputs"), input), value))
			saved = SAVED_SURELY;
		best = saved > best ? saved : best;
	}
	return best;
}
