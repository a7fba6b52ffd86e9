#include "judge/schema_check.h"

#include <stdlib.h>

#include "base/text.h"
#include "graph/schema.h"

struct walk {
	const json *graph, *object_info;
	json *node_errors;
	struct list due; /* the nodes that feed an output */
};

static const json *
schema_of(const struct walk *walk, const char *id)
{
	return json_get(walk->object_info, json_string(json_get(walk->graph, id), "class_type"));
}

static void
complain(struct walk *walk, const char *id, const struct input *input, const char *type, const char *message)
{
	json *entry = json_get(walk->node_errors, id);

	if (!entry) {
		entry = json_set(walk->node_errors, id, json_new_object());
		json_carry(entry, json_get(walk->graph, id), "class_type");
		json_set(entry, "errors", json_new_array());
	}
	json *error = json_add(json_get(entry, "errors"), json_new_object());
	json_set_string(error, "type", type);
	json_set_string(error, "message", message);
	json_set_string(error, "details", input->name);
	json_set_string(json_set(error, "extra_info", json_new_object()), "input_name", input->name);
}

static void
check_link(struct walk *walk, const char *id, const struct input *input, const json *link)
{
	const char *source = json_as_string(json_at(link, 0));
	const char *type =
	    schema_output_type(schema_of(walk, source), (size_t)json_object_get_int(json_at(link, 1)));

	if (!json_has(walk->graph, source))
		complain(walk, id, input, "bad_linked_input",
		         strf("Linked to node %s, which does not exist", source));
	else if (!type || !schema_types_fit(type, input->type))
		complain(walk, id, input, "return_type_mismatch",
		         strf("Takes %s, but is linked to %s", input->type,
		              type ? type : "an output that is not listed"));
	if (json_has(walk->graph, source) && !list_has(&walk->due, source))
		list_add(&walk->due, source);
}

static void
check_value(struct walk *walk, const char *id, const struct input *input, json *value)
{
	double number = json_object_get_double(value);

	if (json_is_number(value) && json_has(input->options, "min") &&
	    number < json_number(input->options, "min"))
		complain(walk, id, input, "value_smaller_than_min",
		         strf("Value %s is below the minimum", json_text(value)));
	if (json_is_number(value) && json_has(input->options, "max") &&
	    number > json_number(input->options, "max"))
		complain(walk, id, input, "value_bigger_than_max",
		         strf("Value %s is above the maximum", json_text(value)));
	if (same(input->type, "COMBO") && json_as_string(value) &&
	    !json_includes(input->choices, json_as_string(value)))
		complain(walk, id, input, "value_not_in_list",
		         strf("Value %s is not in the list", json_text(value)));
}

static void
check_node(struct walk *walk, const char *id)
{
	const json *given = json_get(json_get(walk->graph, id), "inputs");
	struct inputs inputs = schema_inputs(schema_of(walk, id));

	for (size_t i = 0; i < inputs.count; i++) {
		const struct input *input = &inputs.items[i];
		json *value = json_get(given, input->name);
		if (is_link(value))
			check_link(walk, id, input, value);
		else if (json_has(given, input->name))
			check_value(walk, id, input, value);
		else if (input->required && !input_is_dynamic(input))
			complain(walk, id, input, "required_input_missing", "Required input is missing");
	}
	free(inputs.items);
}

json *
schema_check(json *graph, const json *object_info)
{
	json *answer = json_new_object();
	struct walk walk = {graph, object_info, json_set(answer, "node_errors", json_new_object()), {0}};

	JSON_EACH_KEY (id, node, graph)
		if (json_flag(schema_of(&walk, id), "output_node"))
			list_add(&walk.due, id);
	json_set_flag(answer, "estimated", true);
	json_set(answer, "graph", json_share(graph));
	json_set(answer, "outputs", json_new_strings(&walk.due));
	if (!walk.due.count)
		json_set_string(json_set(answer, "error", json_new_object()), "message",
		                "Prompt has no outputs");
	for (size_t i = 0; i < walk.due.count; i++)
		check_node(&walk, walk.due.items[i]);
	return answer;
}
