#include "cover/uses.h"

#include "graph/editor_file.h"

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
