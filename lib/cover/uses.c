#include "cover/uses.h"

#include "base/text.h"

#define MUTED 2
#define BYPASSED 4

struct walk {
	json *uses;
	json *definitions; /* {type: its nodes} */
	json *entered;     /* {type: the outer values of its nodes} */
};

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
define(json *definitions, const json *graph)
{
	JSON_EACH (subgraph, json_get(json_get(graph, "definitions"), "subgraphs")) {
		json_set(definitions, json_string_or(subgraph, "id", ""),
		         json_share(json_get(subgraph, "nodes")));
		define(definitions, subgraph);
	}
	/* Older frontends wrote a slash. */
	JSON_EACH_KEY (name, group, json_get(json_get(graph, "extra"), "groupNodes")) {
		json_set(definitions, strf("workflow>%s", name), json_share(json_get(group, "nodes")));
		json_set(definitions, strf("workflow/%s", name), json_share(json_get(group, "nodes")));
	}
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
			note_use(walk->uses, type, node, outer, false);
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
uses_collect(json *uses, json *workflow, bool is_api)
{
	struct walk walk = {uses, json_new_object(), json_new_object()};

	if (is_api) {
		JSON_EACH_KEY (id, node, workflow)
			if (json_string(node, "class_type"))
				note_use(uses, json_string(node, "class_type"), node, NULL, true);
	} else {
		define(walk.definitions, workflow);
		walk_nodes(&walk, json_get(workflow, "nodes"), NULL);
	}
	json_free(walk.definitions);
	json_free(walk.entered);
}
