#include "graph/widgets.h"

#include <stdlib.h>

#include "base/text.h"
#include "graph/editor_file.h"

/* The most that companions() gives, and a NULL. */
#define COMPANIONS 5

struct reading {
	const json *node;
	const json *values; /* an array, or an object by name */
	bool script_controls;
	size_t next;
	struct buf widgets;
};

static bool
asks_for_control(const struct input *input)
{
	return json_object_get_boolean(json_get(input->options, "control_after_generate"));
}

/* "fixed", "randomize", ... */
static bool
has_control(const struct input *input)
{
	if (same(input->widget, "INT") && !json_get(input->options, "control_after_generate"))
		return same(input->name, "seed") || same(input->name, "noise_seed");
	return asks_for_control(input) &&
	       (same(input->widget, "INT") || same(input->widget, "FLOAT") || same(input->widget, "COMBO"));
}

/* The widgets that the frontend puts right after an input's own, and saves too. Returns how many. */
static size_t
companions(const struct input *input, const char *names[COMPANIONS])
{
	const json *remote = same(input->widget, "COMBO") ? json_get(input->options, "remote") : NULL;
	size_t count = 0;

	if (same(input->widget, "BOUNDING_BOX"))
		for (const char *const *part = WORDS("x", "y", "width", "height"); *part; part++)
			names[count++] = *part;
	if (remote)
		names[count++] = "automatic refresh";
	if (json_flag(remote, "refresh_button"))
		names[count++] = "refresh button";
	if (has_control(input))
		names[count++] = "control";
	if (has_control(input) && same(input->widget, "COMBO"))
		names[count++] = "filter";
	names[count] = NULL;
	return count;
}

struct list
widgets_layout(const struct inputs *inputs)
{
	struct list owners = {0};
	const char *names[COMPANIONS];

	for (size_t i = 0; i < inputs->count; i++) {
		const struct input *input = &inputs->items[i];
		if (!input_is_saved(input))
			continue;
		list_add(&owners, input->name);
		for (size_t at = 0, count = companions(input, names); at < count; at++)
			list_add(&owners, strf("%s's %s", input->name, names[at]));
	}
	return owners;
}

/* Where the schema names no widget, a script may draw one, and the saved node tells. */
static bool
has_value(const json *node, const struct input *input)
{
	const json *slot = editor_node_input(node, input->name);

	if (input->widget || input_is_forced(input))
		return input_is_saved(input);
	/* Every frontend saves the sockets, and newer ones the widgets too. */
	return slot ? json_has(slot, "widget") : input->computed;
}

static bool
is_control_value(json *value)
{
	const char *word = json_as_string(value);

	return same(word, "fixed") || same(word, "randomize") || starts_with(word, "increment") ||
	       same(word, "decrement");
}

static size_t
companions_saved(const struct reading *reading, const struct widget *widget)
{
	json *following = json_at(reading->values, reading->next);
	const char *names[COMPANIONS];
	size_t count = companions(&widget->input, names);

	/* Older frontends saved a box without its four numbers. */
	if (same(widget->input.widget, "BOUNDING_BOX") &&
	    !(json_is_number(following) && reading->next + count <= json_count(reading->values)))
		return 0;
	return count
	           ? count
	           : reading->script_controls && json_is_number(widget->value) && is_control_value(following);
}

static void
read_inputs(struct reading *reading, const struct inputs *inputs)
{
	for (size_t i = 0; i < inputs->count; i++) {
		struct widget widget = {.input = inputs->items[i]};
		if (!has_value(reading->node, &widget.input))
			continue;
		if (json_is_object(reading->values)) {
			widget.saved = json_has(reading->values, widget.input.name);
			widget.value = json_get(reading->values, widget.input.name);
		} else {
			widget.saved = reading->next < json_count(reading->values);
			widget.value = json_at(reading->values, reading->next++);
			reading->next += companions_saved(reading, &widget);
		}
		buf_add(&reading->widgets, &widget, sizeof(widget));
		struct inputs branch = input_branch(&widget.input, json_as_string(widget.value));
		read_inputs(reading, &branch);
		free(branch.items);
	}
}

static struct widgets
read_values(struct reading reading, const struct inputs *inputs, enum widgets_form form)
{
	read_inputs(&reading, inputs);
	return (struct widgets){(struct widget *)reading.widgets.data,
	                        reading.widgets.length / sizeof(struct widget), form,
	                        json_is_object(reading.values) || reading.next == json_count(reading.values)};
}

/*
 * Older frontends saved a value for an input that is forced to be a socket. This counts as the frontend's
 * migrateWidgetsValues does, since it drops them only when the count is right. NULL when it drops none.
 */
static json *
without_placeholders(const json *node, const json *values, const struct inputs *inputs)
{
	json *kept = json_new_array();
	size_t at = 0;
	bool upload_button = false;

	for (size_t i = 0; i < inputs->count; i++) {
		const struct input *input = &inputs->items[i];
		if (input_is_forced(input))
			at++;
		else if (has_value(node, input))
			json_add(kept, json_share(json_at(values, at++)));
		else
			continue;
		if (asks_for_control(input))
			json_add(kept, json_share(json_at(values, at++)));
		upload_button |= options_list_uploads(input->options);
	}
	if (at + upload_button == json_count(values) && json_count(kept) < at)
		return kept;
	json_free(kept);
	return NULL;
}

static struct widgets
read_positions(const json *node, const json *values, const struct inputs *inputs)
{
	struct widgets widgets =
	    read_values((struct reading){.node = node, .values = values}, inputs, WIDGETS_BY_POSITION);

	if (widgets.certain)
		return widgets;
	free(widgets.items);
	json *migrated = without_placeholders(node, values, inputs);
	/* A pack's script may give any number a control. */
	widgets = read_values(
	    (struct reading){.node = node, .values = migrated ? migrated : values, .script_controls = true},
	    inputs, WIDGETS_BY_POSITION);
	json_free(migrated);
	return widgets;
}

const json *
widgets_by_name(const json *node)
{
	const json *values = json_get(node, "widgets_values"),
	           *named = json_get(node, "widgets_values_named");

	if (json_is_object(values))
		return values;
	return json_is_object(named) ? named : NULL;
}

struct widgets
widgets_read(const json *node, const struct inputs *inputs)
{
	const json *values = json_get(node, "widgets_values"), *named = widgets_by_name(node);

	if (named)
		return read_values((struct reading){.node = node, .values = named}, inputs,
		                   named == values ? WIDGETS_BY_SCRIPT : WIDGETS_BY_BOTH);
	if (json_is_array(values))
		return read_positions(node, values, inputs);
	return (struct widgets){.form = WIDGETS_NONE};
}

const struct widget *
widgets_find(const struct widgets *widgets, const char *name)
{
	for (size_t i = 0; i < widgets->count; i++)
		if (same(widgets->items[i].input.name, name))
			return &widgets->items[i];
	return NULL;
}
