#include "inspect/smoke.h"

#include <string.h>

#include "base/text.h"
#include "inspect/schema.h"

/* Core nodes that need no model, with the values that keep their results small and not empty. */
static const struct {
	const char *type, *node, *values;
} sources[] = {
    {"IMAGE", "EmptyImage", "{\"width\":64,\"height\":64,\"color\":3368601}"},
    {"MASK", "SolidMask", "{\"width\":64,\"height\":64}"},
    {"LATENT", "EmptyLatentImage", "{\"width\":64,\"height\":64}"},
    {"AUDIO", "EmptyAudio", "{\"duration\":1.0}"},
    {"INT", "PrimitiveInt", "{\"value\":1}"},
    {"FLOAT", "PrimitiveFloat", "{\"value\":1.0}"},
    {"STRING", "PrimitiveString", "{\"value\":\"text\"}"},
    {"BOOLEAN", "PrimitiveBoolean", "{\"value\":true}"},
    {"SIGMAS", "KarrasScheduler", "{\"steps\":2}"},
    {"SAMPLER", "KSamplerSelect", "{}"},
    {"NOISE", "RandomNoise", "{}"},
    {"*", "PrimitiveInt", "{\"value\":1}"},
};

struct build {
	const struct workshop *workshop;
	json *graph;
	json *placed; /* node type to id: one of each serves every input */
	const char *lack;
};

static const char *place_node(struct build *build, const char *node);
static void fill_inputs(struct build *build, const json *schema, const char *prefix, json *values);

static json *
new_link(const char *id, size_t slot)
{
	json *link = json_new_array();

	json_add_string(link, id);
	json_add(link, json_object_new_int64((int64_t)slot));
	return link;
}

static json *
lacking(struct build *build, const char *lack)
{
	if (!build->lack)
		build->lack = lack;
	return NULL;
}

/* A bare list would be taken for a link. */
static json *
literal(json *value)
{
	if (!json_is_array(value))
		return json_share(value);
	json *wrapped = json_new_object();
	json_set(wrapped, "__value__", json_share(value));
	return wrapped;
}

static json *
choose(struct build *build, const struct input *input)
{
	json *preferred = json_get(input->options, "default");

	JSON_EACH (choice, input->choices)
		if (json_object_equal(choice, preferred))
			return json_share(choice);
	if (!json_count(input->choices))
		return lacking(
		    build,
		    strf("%s has nothing to choose from; it may need a model or an input file", input->name));
	return literal(json_at(input->choices, 0));
}

static json *
widget_value(struct build *build, const struct input *input)
{
	if (same(input->type, "COMBO"))
		return choose(build, input);
	if (json_get(input->options, "default"))
		return literal(json_get(input->options, "default"));
	if (same(input->type, "STRING"))
		return json_new_string("");
	if (same(input->type, "BOOLEAN"))
		return json_object_new_boolean(false);
	if (json_number(input->options, "min") > 0)
		return json_share(json_get(input->options, "min"));
	return json_number(input->options, "max") < 0 ? json_share(json_get(input->options, "max"))
	                                              : json_object_new_int(0);
}

static json *
socket_value(struct build *build, const struct input *input)
{
	const char *wanted =
	    json_string_or(json_get(input->options, "template"), "allowed_types", input->type);
	struct list types = text_split(wanted, ", ");

	if (same(wanted, "COMBO"))
		return choose(build, input);
	LIST_EACH (type, types) {
		const json *maker = json_get(build->workshop->makers, type);
		if (maker)
			return new_link(place_node(build, json_string(maker, "node")),
			                (size_t)json_number(maker, "slot"));
	}
	/* A type with a default is a widget that the pack's scripts draw. */
	if (json_get(input->options, "default"))
		return literal(json_get(input->options, "default"));
	return lacking(build, strf("nothing here makes the %s that %s needs", wanted, input->name));
}

/* V3's choice that brings inputs of its own. */
static void
fill_dynamic_choice(struct build *build, const struct input *input, const char *key, json *values)
{
	const json *option = json_at(input->choices, 0);
	json *nested = json_new_object();

	json_set(values, key, json_share(json_get(option, "key")));
	json_set(nested, "input", json_share(json_get(option, "inputs")));
	fill_inputs(build, nested, strf("%s.", key), values);
}

/* V3's row of like inputs that grows. */
static void
fill_growing(struct build *build, const struct input *input, const char *key, json *values)
{
	const json *template = json_get(input->options, "template");
	struct inputs one = schema_inputs(template);

	for (size_t i = 0; one.count && (i == 0 || (double)i < json_number(template, "min")) && i < 100;
	     i++) {
		const char *name = json_as_string(json_at(json_get(template, "names"), i));
		json_set(values,
		         name ? strf("%s.%s", key, name)
		              : strf("%s.%s%zu", key, json_string_or(template, "prefix", ""), i),
		         socket_value(build, &one.items[0]));
	}
}

/* Optional widgets are set too, since the editor always sends them. */
static void
fill_inputs(struct build *build, const json *schema, const char *prefix, json *values)
{
	struct inputs inputs = schema_inputs(schema);

	for (size_t i = 0; i < inputs.count; i++) {
		const struct input *input = &inputs.items[i];
		const char *key = strf("%s%s", prefix, input->name);
		if (!input->required &&
		    (!input->is_widget || (same(input->type, "COMBO") && !json_count(input->choices))))
			continue;
		if (same(input->type, "COMFY_DYNAMICCOMBO_V3"))
			fill_dynamic_choice(build, input, key, values);
		else if (same(input->type, "COMFY_AUTOGROW_V3"))
			fill_growing(build, input, key, values);
		else
			json_set(values, key,
			         input->is_widget ? widget_value(build, input) : socket_value(build, input));
	}
}

static const char *
add_node(struct build *build, const char *node, json *values)
{
	const char *id = strf("%zu", json_count(build->graph) + 1);
	json *entry = json_set(build->graph, id, json_new_object());

	json_set_string(entry, "class_type", node);
	json_set(entry, "inputs", values);
	return id;
}

static const char *
place_node(struct build *build, const char *node)
{
	if (json_has(build->placed, node))
		return json_string(build->placed, node);
	json *values = json_new_object();
	fill_inputs(build, json_get(build->workshop->object_info, node), "", values);
	for (size_t i = 0; i < COUNT(sources); i++)
		JSON_EACH_KEY (key, value,
		               same(sources[i].node, node)
		                   ? json_parse(sources[i].values, strlen(sources[i].values), NULL)
		                   : NULL)
			json_set(values, key, json_share(value));
	json_set_string(build->placed, node, add_node(build, node, values));
	return json_string(build->placed, node);
}

static struct build
start_build(const struct workshop *workshop)
{
	return (struct build){workshop, json_new_object(), json_new_object(), NULL};
}

static void
add_maker(json *makers, const char *type, const char *node, size_t slot, size_t size)
{
	json *maker = json_set(makers, type, json_new_object());

	json_set_string(maker, "node", node);
	json_set_number(maker, "slot", (double)slot);
	json_set_number(maker, "size", (double)size);
}

/* The types that one more of the pack's nodes makes. Each rests on earlier rounds alone, so there is no
 * cycle. */
static json *
next_makers(const struct workshop *workshop, const struct list *nodes)
{
	json *found = json_new_object();

	LIST_EACH (node, *nodes) {
		const json *schema = json_get(workshop->object_info, node);
		struct build trial = start_build(workshop);
		place_node(&trial, node);
		for (size_t slot = 0; !trial.lack && schema_output_type(schema, slot); slot++) {
			const char *type = schema_output_type(schema, slot);
			const json *rival = json_get(found, type);
			if (!json_has(workshop->makers, type) &&
			    (!rival || json_number(rival, "size") > (double)json_count(trial.graph)))
				add_maker(found, type, node, slot, json_count(trial.graph));
		}
	}
	return found;
}

struct workshop
workshop_open(const json *object_info, const json *pack_nodes)
{
	struct workshop workshop = {object_info, json_new_object()};
	struct list nodes = json_strings(pack_nodes);

	for (size_t i = 0; i < COUNT(sources); i++)
		if (json_has(object_info, sources[i].node))
			add_maker(workshop.makers, sources[i].type, sources[i].node, 0, 1);
	for (json *found; json_count(found = next_makers(&workshop, &nodes));)
		JSON_EACH_KEY (type, maker, found)
			json_set(workshop.makers, type, json_share(maker));
	return workshop;
}

static void
show_output(struct build *build, const char *id, size_t slot, const char *type)
{
	bool is_mask = same(type, "MASK") && json_has(build->workshop->object_info, "MaskPreview");
	json *values = json_new_object();

	json_set(values, same(type, "IMAGE") ? "images" : is_mask ? "mask" : "source", new_link(id, slot));
	add_node(build,
	         same(type, "IMAGE") ? "PreviewImage"
	         : is_mask           ? "MaskPreview"
	                             : "PreviewAny",
	         values);
}

json *
workshop_build(const struct workshop *workshop, const char *node, const char **lack)
{
	const json *schema = json_get(workshop->object_info, node);
	struct build build = start_build(workshop);
	const char *id = place_node(&build, node);

	/* Every output, so that one which is not returned is noticed. */
	for (size_t slot = 0; schema_output_type(schema, slot); slot++)
		show_output(&build, id, slot, schema_output_type(schema, slot));
	if (!schema_output_type(schema, 0) && !json_flag(schema, "output_node"))
		lacking(&build, "it has no outputs and is no output node, so ComfyUI never runs it");
	*lack = build.lack;
	return build.lack ? NULL : build.graph;
}
