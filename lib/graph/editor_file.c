#include "graph/editor_file.h"

#include <string.h>

#include "base/text.h"

#define MUTED 2
#define BYPASSED 4

struct walk {
	editor_visitor *visit;
	void *context;
	json *definitions; /* {type: its nodes} */
	json *entered;     /* {type: the outer values of its nodes} */
};

static json *
define(json *definitions, const json *graph)
{
	JSON_EACH (subgraph, json_get(json_get(graph, "definitions"), "subgraphs")) {
		json_set(definitions, json_string_or(subgraph, "id", ""),
		         json_share(json_get(subgraph, "nodes")));
		define(definitions, subgraph);
	}
	JSON_EACH_KEY (name, group, json_get(json_get(graph, "extra"), "groupNodes")) {
		json_set(definitions, strf("workflow>%s", name), json_share(json_get(group, "nodes")));
		/* Older frontends wrote a slash. */
		json_set(definitions, strf("workflow/%s", name), json_share(json_get(group, "nodes")));
	}
	return definitions;
}

/* Each definition is entered once, so one that contains itself does no harm. */
static void
walk_nodes(const struct walk *walk, const json *nodes, json *outer)
{
	JSON_EACH (node, nodes) {
		const char *type = json_string(node, "type");
		double mode = json_number(node, "mode");
		if (!type || mode == MUTED || mode == BYPASSED)
			continue;
		if (!json_has(walk->definitions, type)) {
			walk->visit(walk->context, node, outer);
			continue;
		}
		bool is_new = !json_has(walk->entered, type);
		json *values =
		    is_new ? json_set(walk->entered, type, json_new_array()) : json_get(walk->entered, type);
		JSON_EACH (value, json_get(node, "widgets_values"))
			json_add(values, json_share(value));
		if (is_new)
			walk_nodes(walk, json_get(walk->definitions, type), values);
	}
}

void
editor_walk(const json *workflow, editor_visitor *visit, void *context)
{
	struct walk walk = {visit, context, define(json_new_object(), workflow), json_new_object()};

	walk_nodes(&walk, json_get(workflow, "nodes"), NULL);
	json_free(walk.definitions);
	json_free(walk.entered);
}

static void
collect(void *nodes, json *node, json *outer)
{
	(void)outer;
	json_add(nodes, json_share(node));
}

json *
editor_active_nodes(const json *workflow)
{
	json *nodes = json_new_array();

	editor_walk(workflow, collect, nodes);
	return nodes;
}

const char *
editor_node_id(const json *node)
{
	/* The nodes of a group are numbered by their index. */
	json *id = json_get(node, "index") ? json_get(node, "index") : json_get(node, "id");

	return id ? json_object_get_string(id) : "";
}

static json *
node_within(const json *definitions, const json *nodes, const char *path)
{
	JSON_EACH (node, nodes) {
		const char *id = editor_node_id(node);
		if (same(path, id))
			return node;
		if (starts_with(path, id) && path[strlen(id)] == ':')
			return node_within(definitions,
			                   json_get(definitions, json_string_or(node, "type", "")),
			                   path + strlen(id) + 1);
	}
	return NULL;
}

json *
editor_node_at(const json *workflow, const char *prompt_id)
{
	json *definitions = define(json_new_object(), workflow);
	json *node = node_within(definitions, json_get(workflow, "nodes"), prompt_id);

	json_free(definitions);
	return node;
}

json *
editor_node_input(const json *node, const char *name)
{
	JSON_EACH (slot, json_get(node, "inputs"))
		if (same(json_string(slot, "name"), name))
			return slot;
	return NULL;
}
