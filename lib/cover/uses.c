#include "cover/uses.h"

#include <stdlib.h>

#include "graph/editor_file.h"
#include "graph/widgets.h"

static void
note_use(json *uses, const char *type, json *node, json *outer, bool is_api)
{
	json *all = json_has(uses, type) ? json_get(uses, type) : json_set(uses, type, json_new_array());
	json *use = json_add(all, json_new_object());

	json_set(use, "node", json_share(node));
	json_set(use, "outer", json_share(outer));
	json_set_flag(use, "is_api", is_api);
}

static void
note_saved_node(void *uses, json *node, json *outer)
{
	note_use(uses, json_string(node, "type"), node, outer, false);
}

void
uses_collect(json *uses, json *workflow, bool is_api)
{
	if (!is_api) {
		editor_walk(workflow, note_saved_node, uses);
		return;
	}
	JSON_EACH_KEY (id, node, workflow)
		if (json_string(node, "class_type"))
			note_use(uses, json_string(node, "class_type"), node, NULL, true);
}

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
