#include "smoke/generator.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "graph/links.h"
#include "graph/schema.h"

/* Core nodes that need no model, with the values that keep their results small and not empty. Each may use
 * those above it. */
static const struct {
	const char *type, *node, *values;
} sources[] = {
    {"IMAGE", "EmptyImage", "{\"width\":64,\"height\":64,\"color\":3368601}"},
    {"MASK", "SolidMask", "{\"width\":64,\"height\":64}"},
    {"LATENT", "EmptyLatentImage", "{\"width\":64,\"height\":64}"},
    {"AUDIO", "EmptyAudio", "{\"duration\":1.0}"},
    {"VIDEO", "CreateVideo", "{}"},
    {"INT", "PrimitiveInt", "{\"value\":1}"},
    {"FLOAT", "PrimitiveFloat", "{\"value\":1.0}"},
    {"STRING", "PrimitiveString", "{\"value\":\"text\"}"},
    {"BOOLEAN", "PrimitiveBoolean", "{\"value\":true}"},
    {"SIGMAS", "KarrasScheduler", "{\"steps\":2}"},
    {"SAMPLER", "KSamplerSelect", "{}"},
    {"NOISE", "RandomNoise", "{}"},
    {"*", "PrimitiveInt", "{\"value\":1}"},
};

/* What the editor puts into a widget that has no default. */
static const char blanks[] =
    "{\"STRING\":\"\",\"MARKDOWN\":\"\",\"TEXTAREA\":\"\",\"PAINTER\":\"\",\"BOOLEAN\":false,"
    "\"COLOR\":\"#000000\",\"COLORS\":[],\"BOUNDING_BOXES\":[],\"GALLERIA\":[],\"CHART\":{},"
    "\"IMAGECOMPARE\":[\"\",\"\"],\"RANGE\":{\"min\":0.0,\"max\":1.0},"
    "\"BOUNDING_BOX\":{\"x\":0,\"y\":0,\"width\":512,\"height\":512},"
    "\"CURVE\":{\"points\":[[0,0],[1,1]],\"interpolation\":\"monotone_cubic\"}}";

struct build {
	const struct generator *generator;
	json *graph;
	json *placed; /* node type to id: one of each serves every input */
	const char *lack;
	const char *feeding; /* the node whose inputs are being filled */
};

static const char *place_node(struct build *build, const char *node);
static void fill_inputs(struct build *build, struct inputs inputs, json *values);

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

static const char *
add_node(struct build *build, const char *node, json *values)
{
	const char *id = strf("%zu", json_count(build->graph) + 1);
	json *entry = json_set(build->graph, id, json_new_object());

	json_set_string(entry, "class_type", node);
	json_set(entry, "inputs", values);
	return id;
}

static json *
choose_several(const struct input *input)
{
	json *preferred = json_get(input->options, "default"), *first = json_new_array();

	if (json_is_array(preferred))
		return literal(preferred);
	if (json_count(input->choices))
		json_add(first, json_share(preferred ? preferred : json_at(input->choices, 0)));
	return literal(first);
}

static json *
choose(struct build *build, const struct input *input)
{
	json *preferred = json_get(input->options, "default");

	if (input_takes_several(input))
		return choose_several(input);
	JSON_EACH (choice, input->choices)
		if (json_object_equal(choice, preferred))
			return json_share(choice);
	if (!json_count(input->choices))
		return lacking(
		    build,
		    strf("%s has nothing to choose from; it may need a model or an input file", input->name));
	return literal(json_at(input->choices, 0));
}

static bool
is_numeric(const char *type)
{
	return same(type, "INT") || same(type, "FLOAT");
}

/* The bound that a number would cross, or NULL. */
static json *
bound_crossed(const struct input *input, double number)
{
	if (number < json_number(input->options, "min"))
		return json_get(input->options, "min");
	return number > json_number(input->options, "max") ? json_get(input->options, "max") : NULL;
}

/* What a socket of a plain type should get in place of the usual 1, true or "text"; or NULL. */
static json *
own_plain_value(const struct input *input, const char *type)
{
	json *preferred = json_get(input->options, "default");

	if (is_numeric(type))
		return json_is_number(preferred) ? preferred : bound_crossed(input, 1);
	if (same(type, "STRING"))
		return json_object_get_string_len(preferred) ? preferred : NULL;
	return same(type, "BOOLEAN") && json_object_is_type(preferred, json_type_boolean) ? preferred : NULL;
}

static bool
may_feed(const struct build *build, const char *maker)
{
	const json *ranks = build->generator->ranks;

	return !json_has(ranks, build->feeding) ||
	       json_number(ranks, maker) < json_number(ranks, build->feeding);
}

/* A link from something that makes one of the input's types, or NULL. */
static json *
link_to_maker(struct build *build, const struct input *input)
{
	struct list types = schema_types(input_link_type(input));

	LIST_EACH (type, types) {
		const json *maker = json_get(build->generator->makers, type);
		const char *node = json_string(maker, "node");
		if (!maker || !may_feed(build, node))
			continue;
		json *own = json_flag(maker, "core") ? own_plain_value(input, type) : NULL;
		if (!own)
			return link_new(place_node(build, node), (size_t)json_number(maker, "slot"));
		json *values = json_new_object();
		json_set(values, "value", json_share(own));
		return link_new(add_node(build, node, values), 0);
	}
	return NULL;
}

static json *
socket_value(struct build *build, const struct input *input)
{
	if (same(input->type, "COMBO"))
		return choose(build, input);
	json *link = link_to_maker(build, input);
	if (link)
		return link;
	/* A type with a default is a widget that the pack's scripts draw. */
	if (json_get(input->options, "default"))
		return literal(json_get(input->options, "default"));
	return lacking(build,
	               strf("nothing here makes the %s that %s needs", input_link_type(input), input->name));
}

/* NULL when there is no telling what the widget holds. */
static json *
widget_value(struct build *build, const struct input *input)
{
	if (same(input->widget, "COMBO"))
		return choose(build, input);
	if (json_get(input->options, "default"))
		return literal(json_get(input->options, "default"));
	if (is_numeric(input->widget))
		return bound_crossed(input, 0) ? json_share(bound_crossed(input, 0)) : json_object_new_int(0);
	/* A pack that makes a COLOR, say, may mean something else by it than the editor does. */
	const json *maker = json_get(build->generator->makers, input->type);
	json *link =
	    input->required && maker && !json_flag(maker, "core") ? link_to_maker(build, input) : NULL;
	return link ? link : literal(json_get(json_parse(blanks, strlen(blanks), NULL), input->widget));
}

static void
fill_dynamic_choice(struct build *build, const struct input *input, json *values)
{
	const char *key = json_string(json_at(input->choices, 0), "key");

	json_set_string(values, input->name, key);
	fill_inputs(build, input_branch(input, key), values);
}

static void
fill_row(struct build *build, const struct input *input, json *values)
{
	struct inputs row = input_row(input);

	for (size_t i = 0; i < row.count; i++)
		if (row.items[i].required || (i == 0 && input->required))
			json_set(values, row.items[i].name, socket_value(build, &row.items[i]));
	free(row.items);
}

/* Optional widgets are set too, since the editor always sends them. */
static void
fill_input(struct build *build, const struct input *input, json *values)
{
	if (same(input->widget, "COMBO") && !input->required && !json_count(input->choices))
		return;
	json *value = input->widget ? widget_value(build, input) : NULL;
	if (value || input->required)
		json_set(values, input->name, value ? value : socket_value(build, input));
}

static void
fill_inputs(struct build *build, struct inputs inputs, json *values)
{
	for (size_t i = 0; i < inputs.count; i++) {
		const struct input *input = &inputs.items[i];
		if (same(input->type, DYNAMIC_COMBO))
			fill_dynamic_choice(build, input, values);
		else if (same(input->type, AUTOGROW))
			fill_row(build, input, values);
		else
			fill_input(build, input, values);
	}
	free(inputs.items);
}

static const char *
place_node(struct build *build, const char *node)
{
	if (json_has(build->placed, node))
		return json_string(build->placed, node);
	const char *consumer = build->feeding;
	json *values = json_new_object();
	build->feeding = node;
	fill_inputs(build, schema_inputs(json_get(build->generator->object_info, node)), values);
	build->feeding = consumer;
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
start_build(const struct generator *generator)
{
	return (struct build){
	    .generator = generator, .graph = json_new_object(), .placed = json_new_object()};
}

static json *
new_maker(const char *node, size_t slot, size_t size)
{
	json *maker = json_new_object();

	json_set_string(maker, "node", node);
	json_set_number(maker, "slot", (double)slot);
	json_set_number(maker, "size", (double)size);
	return maker;
}

static void
employ(struct generator *generator, const char *type, json *maker, size_t rank)
{
	json_set(generator->makers, type, maker);
	if (!json_has(generator->ranks, json_string(maker, "node")))
		json_set_number(generator->ranks, json_string(maker, "node"), (double)rank);
}

/* The new types that the pack's nodes can make from those that are known. */
static json *
next_makers(const struct generator *generator, const struct list *nodes)
{
	json *found = json_new_object();

	LIST_EACH (node, *nodes) {
		const json *schema = json_get(generator->object_info, node);
		struct build attempt = start_build(generator);
		place_node(&attempt, node);
		for (size_t slot = 0; !attempt.lack && schema_output_type(schema, slot); slot++) {
			const char *type = schema_output_type(schema, slot);
			const json *rival = json_get(found, type);
			if (!json_has(generator->makers, type) &&
			    (!rival || json_number(rival, "size") > (double)json_count(attempt.graph)))
				json_set(found, type, new_maker(node, slot, json_count(attempt.graph)));
		}
	}
	return found;
}

struct generator
generator_open(const json *object_info, const json *pack_nodes)
{
	struct generator generator = {object_info, json_new_object(), json_new_object()};
	struct list nodes = json_strings(pack_nodes);
	size_t rank = 0;

	for (; rank < COUNT(sources); rank++) {
		if (!json_has(object_info, sources[rank].node))
			continue;
		json *maker = new_maker(sources[rank].node, 0, 1);
		json_set_flag(maker, "core", true);
		employ(&generator, sources[rank].type, maker, rank);
	}
	for (json *found; json_count(found = next_makers(&generator, &nodes)); rank++)
		JSON_EACH_KEY (type, maker, found)
			employ(&generator, type, json_share(maker), rank);
	return generator;
}

static void
show_output(struct build *build, const char *id, size_t slot, const char *type)
{
	bool is_mask = same(type, "MASK") && json_has(build->generator->object_info, "MaskPreview");
	json *values = json_new_object();

	json_set(values, same(type, "IMAGE") ? "images" : is_mask ? "mask" : "source", link_new(id, slot));
	add_node(build,
	         same(type, "IMAGE") ? "PreviewImage"
	         : is_mask           ? "MaskPreview"
	                             : "PreviewAny",
	         values);
}

json *
generator_build(const struct generator *generator, const char *node, const char **lack)
{
	const json *schema = json_get(generator->object_info, node);
	struct build build = start_build(generator);
	const char *id = place_node(&build, node);

	/* Every output, so that one which is not returned is noticed. */
	for (size_t slot = 0; schema_output_type(schema, slot); slot++)
		show_output(&build, id, slot, schema_output_type(schema, slot));
	if (!schema_output_type(schema, 0) && !json_flag(schema, "output_node"))
		lacking(&build, "it has no outputs and is no output node, so ComfyUI never runs it");
	*lack = build.lack;
	return build.lack ? NULL : build.graph;
}
