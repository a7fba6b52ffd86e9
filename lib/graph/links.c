#include "graph/links.h"

#include <stdlib.h>

#include "base/text.h"
#include "graph/schema.h"

json *
link_new(const char *source, size_t slot)
{
	json *link = json_new_array();

	json_add_string(link, source);
	json_add(link, json_object_new_int64((int64_t)slot));
	return link;
}

const char *
link_source(json *value)
{
	return is_link(value) ? json_as_string(json_at(value, 0)) : NULL;
}

size_t
link_slot(const json *link)
{
	return (size_t)json_object_get_int(json_at(link, 1));
}

json *
prompt_inputs(const json *prompt, const char *id)
{
	return json_get(json_get(prompt, id), "inputs");
}

const char *
prompt_type(const json *prompt, const char *id)
{
	return json_string(json_get(prompt, id), "class_type");
}

/* From each id to an array of the ids that are one link away. */
static json *
neighbours(const json *prompt, bool upstream)
{
	json *all = json_new_object();

	JSON_EACH_KEY (id, node, prompt) {
		JSON_EACH_KEY (name, value, json_get(node, "inputs")) {
			const char *source = link_source(value), *from = upstream ? id : source;
			if (!json_has(prompt, source))
				continue;
			if (!json_has(all, from))
				json_set(all, from, json_new_array());
			json_add_string(json_get(all, from), upstream ? source : id);
		}
	}
	return all;
}

static json *
spread(const json *prompt, const json *nodes, bool upstream)
{
	json *next = neighbours(prompt, upstream), *found = json_new_object();
	struct list due = {0};

	JSON_EACH_KEY (id, value, nodes)
		list_add(&due, id);
	for (size_t i = 0; i < due.count; i++) {
		if (json_has(found, due.items[i]))
			continue;
		json_set_flag(found, due.items[i], true);
		JSON_EACH (neighbour, json_get(next, due.items[i]))
			list_add(&due, json_as_string(neighbour));
	}
	free(due.items);
	json_free(next);
	return found;
}

json *
prompt_upstream(const json *prompt, const json *nodes)
{
	return spread(prompt, nodes, true);
}

json *
prompt_upstream_of(const json *prompt, const char *id)
{
	json *start = json_new_object();

	json_set_flag(start, id ? id : "", true);
	json *found = prompt_upstream(prompt, start);
	json_free(start);
	return found;
}

json *
prompt_downstream(const json *prompt, const json *nodes)
{
	return spread(prompt, nodes, false);
}

bool
prompt_uses(const json *prompt, const char *id, long slot)
{
	JSON_EACH_KEY (consumer, node, prompt)
		JSON_EACH_KEY (name, value, json_get(node, "inputs"))
			if (same(link_source(value), id) && (slot < 0 || link_slot(value) == (size_t)slot))
				return true;
	return false;
}
