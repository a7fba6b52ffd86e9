#include "supply/sockets.h"

#include "base/text.h"
#include "graph/editor_file.h"
#include "graph/links.h"
#include "graph/schema.h"

struct list
sockets_linked(const struct supply_draft *draft, const char *id)
{
	struct list names = {0};

	JSON_EACH_KEY (name, value, prompt_inputs(draft->prompt, id))
		if (link_source(value))
			list_add(&names, copy_string(name));
	return names;
}

static const char *
definite(const char *type)
{
	return !type || same(type, "*") || contains(type, ",") || starts_with(type, "COMFY_") ? NULL : type;
}

static const json *
saved_output(const struct supply_draft *draft, json *link)
{
	return json_at(json_get(editor_node_at(draft->saved, link_source(link)), "outputs"), link_slot(link));
}

const char *
socket_output_type(const struct supply_draft *draft, json *link)
{
	const char *declared =
	    definite(schema_output_type(draft_schema(draft, link_source(link)), link_slot(link)));

	return declared ? declared : definite(json_string(saved_output(draft, link), "type"));
}

const char *
socket_input_type(const struct supply_draft *draft, const char *id, const char *input)
{
	const char *given = socket_output_type(draft, json_get(prompt_inputs(draft->prompt, id), input));

	return given ? given
	             : definite(
	                   json_string(editor_node_input(editor_node_at(draft->saved, id), input), "type"));
}

const char *
socket_output_name(const struct supply_draft *draft, json *link)
{
	return json_string(saved_output(draft, link), "name");
}
