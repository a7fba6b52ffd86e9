#include "smoke/case_graph.h"

#include <stdarg.h>
#include <stdlib.h>

#include "base/text.h"
#include "graph/links.h"
#include "smoke/widget_values.h"
#include "supply/family.h"

json *
case_graph_lack(struct case_graph *graph, const char *lack)
{
	if (!graph->lack)
		graph->lack = lack;
	return NULL;
}

bool
case_graph_takes_family(struct case_graph *graph)
{
	if (graph->settings.lacked_family)
		case_graph_lack(graph, strf("it is for %s, a family of which ct has no stand-in",
		                            graph->settings.lacked_family));
	return !graph->settings.lacked_family;
}

bool
case_graph_offers(const struct case_graph *graph, const char *node, const char *input, const char *file)
{
	struct inputs inputs = schema_inputs(json_get(graph->object_info, node));
	const struct input *list = schema_find(&inputs, input);
	bool found = list && json_includes(list->choices, file);

	free(inputs.items);
	return found;
}

const char *
case_graph_add(struct case_graph *graph, const char *type, json *inputs)
{
	JSON_EACH_KEY (id, node, graph->prompt) {
		if (!same(json_string(node, "class_type"), type) ||
		    !json_object_equal(json_get(node, "inputs"), inputs))
			continue;
		json_free(inputs);
		return id;
	}
	const char *id = strf("%zu", json_count(graph->prompt) + 1);
	json *node = json_set(graph->prompt, id, json_new_object());

	json_set_string(node, "class_type", type);
	json_set(node, "inputs", inputs);
	return id;
}

json *
case_graph_core_with(struct case_graph *graph, const char *type, size_t slot, json *values)
{
	struct inputs inputs = schema_inputs(json_get(graph->object_info, type));

	if (!json_has(graph->object_info, type))
		case_graph_lack(graph, strf("this ComfyUI has no %s", type));
	for (const struct input *input = inputs.items; input < inputs.items + inputs.count; input++)
		if (input->required && input->widget && !json_has(values, input->name))
			json_set(values, input->name, widget_default(input));
	free(inputs.items);
	return link_new(case_graph_add(graph, type, values), slot);
}

json *
case_graph_core(struct case_graph *graph, const char *type, size_t slot, ...)
{
	json *values = json_new_object();
	va_list pairs;

	va_start(pairs, slot);
	for (const char *name; (name = va_arg(pairs, const char *));)
		json_set(values, name, va_arg(pairs, json *));
	va_end(pairs);
	return case_graph_core_with(graph, type, slot, values);
}

struct case_record
case_graph_record(struct case_graph *graph, enum case_role role, const char *control_of)
{
	const struct input *inputs = (const struct input *)graph->inputs.data;
	const char *node = prompt_type(graph->prompt, graph->id);
	struct family_guess named = family_of_node(graph->object_info, node);
	struct case_record record = {
	    .node = node,
	    .node_id = graph->id,
	    .role = role,
	    .control_of = control_of,
	    .variation = graph->settings.words,
	    .varied = graph->settings.varied,
	    .varies_text = graph->settings.varies_text,
	    .is_abridged = graph->settings.is_abridged,
	    .law = graph->settings.law,
	    .compared = graph->settings.compared,
	    .in_half_precision = graph->settings.in_half_precision,
	    .prompt = graph->prompt,
	    .without_pnginfo = graph->settings.without_pnginfo,
	    .family = graph->has_models ? family_title(graph->settings.family) : NULL,
	    .family_is_named = named.name,
	    .names_stand_in = graph->names_stand_in,
	    .has_made_up_text = graph->has_made_up_text,
	    .is_output_node = json_flag(json_get(graph->object_info, node), "output_node"),
	    .has_latent = graph->has_latent,
	    .is_sampled = graph->is_sampled,
	    .connects_optional = graph->settings.connects_all,
	    .fills_texts = graph->settings.fills_texts,
	    .avoids_zero = graph->settings.avoids_zero,
	    .is_larger = graph->settings.frames > 1 || graph->settings.keeps_sizes,
	    .has_guess = graph->has_guess,
	    .optional_inputs = graph->optional_inputs = json_new_array(),
	};

	for (size_t i = 0; i < graph->inputs.length / sizeof(*inputs); i++)
		if (!inputs[i].required)
			json_add_string(record.optional_inputs, inputs[i].name);
	record.id = case_id(&record);
	return record;
}

void
case_graph_free(struct case_graph *graph)
{
	json_free(graph->prompt);
	json_free(graph->optional_inputs);
	buf_free(&graph->inputs);
}
