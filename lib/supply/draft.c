#include "supply/draft.h"

#include "base/text.h"
#include "graph/editor_file.h"
#include "graph/links.h"
#include "graph/registered.h"
#include "graph/schema.h"
#include "run/need.h"

/* The editor can hold such ids, and no saved workflow gets near them. */
#define FIRST_NEW_ID 900000001
#define USUAL_SIDE 512
#define SMALLEST_SIDE 16
#define LARGEST_AREA (2048 * 2048)

static json *
default_value(const struct input *input)
{
	json *preferred = json_get(input->options, "default");

	if (preferred || json_count(input->choices))
		return json_share(preferred ? preferred : json_at(input->choices, 0));
	return json_new_string("");
}

const char *
draft_add_node(struct supply_draft *draft, const char *id, const char *type, json *need)
{
	struct inputs inputs = schema_inputs(registered_schema(type));
	const char *own_id = id ? copy_string(id) : strf("%zu", FIRST_NEW_ID + json_count(draft->added));
	json *node = json_set(draft->prompt, own_id, json_new_object());
	json *values = json_set(node, "inputs", json_new_object());

	json_set_string(node, "class_type", type);
	for (size_t i = 0; i < inputs.count; i++)
		if (inputs.items[i].required && inputs.items[i].widget)
			json_set(values, inputs.items[i].name, default_value(&inputs.items[i]));
	json_set(draft->added, own_id, json_share(need));
	return own_id;
}

json *
draft_schema(const struct supply_draft *draft, const char *id)
{
	return registered_schema(prompt_type(draft->prompt, id));
}

bool
draft_is_foreign(const struct supply_draft *draft, const char *id)
{
	return json_has(draft->providers, prompt_type(draft->prompt, id));
}

json *
draft_need_of(struct supply_draft *draft, const char *id)
{
	const char *type = prompt_type(draft->prompt, id);

	JSON_EACH (need, draft->needs)
		if (same(json_string(need, "name"), type))
			return need;
	json *need = need_add_node(draft->needs, type, json_get(draft->providers, type));
	need_locate(need, id, type, NULL);
	json_set_string(need, "met_by", MET_BY_REWIRING);
	return need;
}

json *
draft_widget_values(const struct supply_draft *draft, const char *id)
{
	json *saved = json_get(editor_node_at(draft->saved, id), "widgets_values"),
	     *values = json_new_array();

	JSON_EACH (value, saved)
		json_add(values, json_share(value));
	JSON_EACH_KEY (name, value, saved ? saved : prompt_inputs(draft->prompt, id))
		if (!link_source(value))
			json_add(values, json_share(value));
	return values;
}

struct picture_size
draft_picture_size(const struct supply_draft *draft)
{
	struct picture_size largest = {0};

	JSON_EACH_KEY (id, node, draft->prompt) {
		double width = json_number(json_get(node, "inputs"), "width");
		double height = json_number(json_get(node, "inputs"), "height");
		if (starts_with(json_string(node, "class_type"), "Empty") && !json_has(draft->added, id) &&
		    width >= SMALLEST_SIDE && height >= SMALLEST_SIDE && width * height <= LARGEST_AREA &&
		    width * height > largest.width * largest.height)
			largest = (struct picture_size){(unsigned)width, (unsigned)height};
	}
	return largest.width ? largest : (struct picture_size){USUAL_SIDE, USUAL_SIDE};
}

json *
draft_outputs(const struct supply_draft *draft)
{
	json *outputs = json_new_object();

	JSON_EACH_KEY (id, node, draft->prompt)
		if (json_flag(draft_schema(draft, id), "output_node"))
			json_set_flag(outputs, id, true);
	return outputs;
}
