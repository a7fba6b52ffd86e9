#include "smoke/pnginfo.h"

#include <stdlib.h>
#include <string.h>

#include "graph/links.h"
#include "graph/schema.h"

static json *
number_of(const char *id)
{
	return json_object_new_int64(strtol(id, NULL, 10));
}

static json *
new_socket(const char *name, const char *type)
{
	json *socket = json_new_object();

	json_set_string(socket, "name", name);
	json_set_string(socket, "type", type);
	return socket;
}

/* Returns its number. */
static json *
add_link(json *links, json *value, const char *id, size_t slot, const char *type)
{
	json *link = json_add(links, json_new_array());

	json_add(link, json_object_new_uint64(json_count(links)));
	json_add(link, number_of(link_source(value)));
	json_add(link, json_object_new_uint64(link_slot(value)));
	json_add(link, number_of(id));
	json_add(link, json_object_new_uint64(slot));
	json_add_string(link, type);
	return json_share(json_at(link, 0));
}

static json *
editor_node(const json *prompt, const json *object_info, const char *id, json *links)
{
	const json *schema = json_get(object_info, prompt_type(prompt, id));
	struct inputs inputs = schema_inputs(schema);
	json *node = json_new_object();
	json *sockets = json_set(node, "inputs", json_new_array());
	json *outputs = json_set(node, "outputs", json_new_array());
	json *values = json_set(node, "widgets_values", json_new_array());

	json_set(node, "id", number_of(id));
	json_set_string(node, "type", prompt_type(prompt, id));
	json_set_number(node, "mode", 0);
	json_set(node, "properties", json_new_object());
	for (size_t i = 0; i < inputs.count; i++) {
		const struct input *input = &inputs.items[i];
		json *value = json_get(prompt_inputs(prompt, id), input->name);
		if (input->widget && !is_link(value)) {
			json_add(values, json_share(value));
			continue;
		}
		json *link =
		    is_link(value) ? add_link(links, value, id, json_count(sockets), input->type) : NULL;
		json_set(json_add(sockets, new_socket(input->name, input->type)), "link", link);
	}
	for (size_t slot = 0; schema_output_type(schema, slot); slot++) {
		const char *name = json_as_string(json_at(json_get(schema, "output_name"), slot));
		json_set(json_add(outputs, new_socket(name, schema_output_type(schema, slot))), "links",
		         json_new_array());
	}
	free(inputs.items);
	return node;
}

/* The node goes into a definition, and an instance of that takes its place. */
static json *
subgraph_around(json *node, const char *id, json *workflow)
{
	json *definitions = json_set(workflow, "definitions", json_new_object());
	json *subgraph = json_add(json_set(definitions, "subgraphs", json_new_array()), json_new_object());
	json *instance = NULL;

	json_object_deep_copy(node, &instance, NULL);
	json_set_string(instance, "type", "00000000-0000-4000-8000-000000000000");
	json_set(subgraph, "id", json_share(json_get(instance, "type")));
	json_set(subgraph, "links", json_new_array());
	json_set(node, "id", number_of(strchr(id, ':') + 1));
	json_add(json_set(subgraph, "nodes", json_new_array()), node);
	return instance;
}

json *
pnginfo_of(const json *prompt, const json *object_info)
{
	json *extra = json_new_object();
	json *workflow =
	    json_set(json_set(extra, "extra_pnginfo", json_new_object()), "workflow", json_new_object());
	json *nodes = json_set(workflow, "nodes", json_new_array());
	json *links = json_set(workflow, "links", json_new_array());

	json_set(workflow, "groups", json_new_array());
	json_set(workflow, "extra", json_new_object());
	JSON_EACH_KEY (id, entry, prompt) {
		json *node = editor_node(prompt, object_info, id, links);
		json_add(nodes, strchr(id, ':') ? subgraph_around(node, id, workflow) : node);
	}
	JSON_EACH (link, links) {
		JSON_EACH (node, nodes) {
			json *output =
			    json_at(json_get(node, "outputs"), (size_t)json_object_get_int(json_at(link, 2)));
			if (output && json_object_equal(json_get(node, "id"), json_at(link, 1)))
				json_add(json_get(output, "links"), json_share(json_at(link, 0)));
		}
	}
	return extra;
}
