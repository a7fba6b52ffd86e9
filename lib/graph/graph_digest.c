#include "graph/graph_digest.h"

#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "base/text.h"

#define DIGITS "0123456789"
#define DIGITS_OF_64_BITS 20

/* Takes over the parts. */
static void
add_in_any_order(struct buf *text, struct list *parts)
{
	list_sort(parts);
	buf_printf(text, "{");
	LIST_EACH (part, *parts) {
		buf_printf(text, "%s,", part);
		free((char *)part);
	}
	buf_printf(text, "}");
	free(parts->items);
}

static bool
is_changed_after_run(json *control)
{
	return any_word(same, json_as_string(control), WORDS("randomize", "increment", "decrement"));
}

static bool
is_description(const char *key)
{
	return any_word(
	    same, key,
	    WORDS("_meta", "is_changed", "Node name for S&R", "cnr_id", "aux_id", "ver", "models"));
}

static bool
is_empty(const json *value)
{
	return !value || ((json_is_array(value) || json_is_object(value)) && !json_count(value));
}

/* Of "extra", where packs also keep settings that their nodes read. */
static bool
is_layout(const char *key)
{
	return any_word(same, key,
	                WORDS("ds", "frontendVersion", "workflowRendererVersion", "node_versions", "reroutes",
	                      "linkExtensions", "info"));
}

/* With leaves_out, an object lacks the members for which it holds and the empty ones, and may be missing. */
static void
add_value(struct buf *text, json *value, bool (*leaves_out)(const char *key))
{
	if (json_is_object(value) || (leaves_out && !value)) {
		struct list members = {0};
		JSON_EACH_KEY (key, member, value) {
			struct buf part = {0};
			if (leaves_out && (leaves_out(key) || is_empty(member)))
				continue;
			buf_printf(&part, "%s:", key);
			add_value(&part, member, NULL);
			list_add(&members, part.data);
		}
		add_in_any_order(text, &members);
	} else if (json_is_array(value)) {
		buf_printf(text, "[");
		for (size_t i = 0; i < json_count(value); i++)
			if (!is_changed_after_run(json_at(value, i + 1)))
				add_value(text, json_at(value, i), NULL);
		buf_printf(text, "]");
	} else if (json_object_is_type(value, json_type_double)) {
		/* Python writes 5.0 where JavaScript writes 5. */
		buf_printf(text, "%.17g,", json_object_get_double(value));
	} else {
		buf_printf(text, "%s,", json_object_to_json_string(value));
	}
}

/* {link's id: [node, slot]}. A link is an array at the top of a workflow, and an object in a subgraph. */
static json *
link_sources(const json *graph)
{
	json *sources = json_new_object();

	JSON_EACH (link, json_get(graph, "links")) {
		bool is_array = json_is_array(link);
		json *id = is_array ? json_at(link, 0) : json_get(link, "id");
		json *source = json_set(sources, json_object_to_json_string(id), json_new_array());
		json_add(source, json_share(is_array ? json_at(link, 1) : json_get(link, "origin_id")));
		json_add(source, json_share(is_array ? json_at(link, 2) : json_get(link, "origin_slot")));
	}
	return sources;
}

static char *
describe_node(const json *node, const json *sources)
{
	json *inputs = json_new_object(), *values = json_get(node, "widgets_values");
	struct buf text = {0};

	JSON_EACH (input, json_get(node, "inputs"))
		if (json_get(input, "link"))
			json_set(inputs, json_string_or(input, "name", ""),
			         json_share(
			             json_get(sources, json_object_to_json_string(json_get(input, "link")))));
	add_value(&text, json_get(node, "id"), NULL);
	buf_printf(&text, "%s,%g,", json_string_or(node, "type", ""), json_number(node, "mode"));
	add_value(&text, inputs, NULL);
	add_value(&text, is_empty(values) ? NULL : values, NULL);
	add_value(&text, json_get(node, "properties"), is_description);
	json_free(inputs);
	return text.data;
}

static char *
describe_graph(const json *graph)
{
	json *sources = link_sources(graph);
	struct list parts = {0};
	struct buf text = {0};

	JSON_EACH (node, json_get(graph, "nodes"))
		if (!any_word(same, json_string(node, "type"), WORDS("Note", "MarkdownNote")))
			list_add(&parts, describe_node(node, sources));
	JSON_EACH (subgraph, json_get(json_get(graph, "definitions"), "subgraphs"))
		list_add(&parts, describe_graph(subgraph));
	add_in_any_order(&text, &parts);
	/* Only a subgraph has outputs of its own. */
	JSON_EACH (output, json_get(graph, "outputs"))
		JSON_EACH (link, json_get(output, "linkIds"))
			add_value(&text, json_get(sources, json_object_to_json_string(link)), NULL);
	add_value(&text, json_get(graph, "extra"), is_layout);
	json_free(sources);
	return text.data;
}

static char *
describe_prompt(const json *prompt)
{
	struct list parts = {0};
	struct buf text = {0};

	JSON_EACH_KEY (id, node, prompt) {
		struct buf part = {0};
		buf_printf(&part, "%s:", id);
		add_value(&part, node, is_description);
		list_add(&parts, part.data);
	}
	add_in_any_order(&text, &parts);
	return text.data;
}

/* json-c reads all integers past 64 bits as one. */
static void
add_long_integers(struct buf *description, const char *text)
{
	while ((text = strpbrk(text, DIGITS))) {
		size_t length = strspn(text, DIGITS ".");
		if (strspn(text, DIGITS) >= DIGITS_OF_64_BITS)
			buf_add(description, text, length);
		text += length;
	}
}

char *
graph_digest(const struct workflow_file *file)
{
	if (file->format != WORKFLOW_API && file->format != WORKFLOW_EDITOR)
		return NULL;
	json *workflow = json_parse(file->text.data, file->text.length, NULL);
	char *graph = file->format == WORKFLOW_API ? describe_prompt(workflow) : describe_graph(workflow);
	struct buf description = {0};

	buf_printf(&description, "%s", graph);
	add_long_integers(&description, file->text.data);
	char *digest = text_digest(description.data, description.length);
	buf_free(&description);
	free(graph);
	json_free(workflow);
	return digest;
}
