#include "cover/saved.h"

#include "base/text.h"

#define UNKNOWN_POSITION (-1)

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

static const json *
saved_slot(const json *node, const char *name)
{
	JSON_EACH (slot, json_get(node, "inputs"))
		if (same(json_string(slot, "name"), name))
			return slot;
	return NULL;
}

static bool
is_widget(const json *node, const char *name, const char *type)
{
	static const char *const built_in[] = {"INT", "FLOAT", "STRING", "BOOLEAN", "COMBO"};
	const json *slot = saved_slot(node, name);

	for (size_t i = 0; i < COUNT(built_in); i++)
		if (same(built_in[i], type))
			return true;
	/* Every frontend saves the sockets, and newer ones the widgets too. */
	return slot ? json_has(slot, "widget") : !type;
}

/* How many values the frontend saves for an input. */
static int
width(const json *node, const char *name, const json *spec, bool with_forced)
{
	const json *options = json_at(spec, 1);
	const char *type = json_is_array(json_at(spec, 0)) ? "COMBO" : json_as_string(json_at(spec, 0));
	json *control = json_get(options, "control_after_generate");
	bool is_seed = same(name, "seed") || same(name, "noise_seed");

	type = json_string_or(options, "widgetType", type);
	if (!is_widget(node, name, type) || (json_flag(options, "forceInput") && !with_forced))
		return 0;
	if (same(type, "INT"))
		return 1 + (control ? json_object_get_boolean(control) : is_seed);
	return same(type, "COMBO") && json_object_get_boolean(control) ? 3 : 1;
}

/* Where the input's value lies, if the node's inputs account for exactly the values that were saved. */
static int
position(const json *node, const json *inputs, const char *input, bool with_forced)
{
	static const char *const groups[] = {"required", "optional"};
	int found = UNKNOWN_POSITION, count = 0;

	for (size_t i = 0; i < COUNT(groups); i++)
		JSON_EACH_KEY (name, spec, json_get(inputs, groups[i])) {
			int values = width(node, name, spec, with_forced);
			if (values && same(name, input))
				found = count;
			count += values;
		}
	return (size_t)count == json_count(json_get(node, "widgets_values")) ? found : UNKNOWN_POSITION;
}

static enum saved
saved_by_editor(const json *use, const json *inputs, const char *input, json *value)
{
	const json *node = json_get(use, "node"), *values = json_get(node, "widgets_values");
	int at = position(node, inputs, input, false);

	/* Older frontends saved a value for an input that is forced to be a socket. */
	if (at == UNKNOWN_POSITION)
		at = position(node, inputs, input, true);
	if (json_is_object(values) ? equals(json_get(values, input), value)
	                           : at != UNKNOWN_POSITION && equals(json_at(values, (size_t)at), value))
		return SAVED_SURELY;
	if (holds(json_get(use, "outer"), value) || (at == UNKNOWN_POSITION && holds(values, value)))
		return SAVED_PERHAPS;
	return SAVED_NOT;
}

enum saved
saved_in(const json *uses, const json *inputs, const char *input, json *value)
{
	enum saved best = SAVED_NOT;

	JSON_EACH (use, uses) {
		enum saved saved = SAVED_NOT;
		if (!json_flag(use, "is_api"))
			saved = saved_by_editor(use, inputs, input, value);
		else if (equals(json_get(json_get(json_get(use, "node"), "inputs"), input), value))
			saved = SAVED_SURELY;
		best = saved > best ? saved : best;
	}
	return best;
}
