#include "smoke/generator.h"
#include "supply/templates.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "base/filename.h"
#include "base/text.h"
#include "graph/links.h"
#include "graph/loaders.h"
#include "run/plan.h"
#include "run/simulated_gpu.h"
#include "smoke/sources.h"
#include "smoke/widget_values.h"

#define NAME_LIMIT 120
#define SOME_SIDE 256
#define OWN_SAMPLER_STEPS 2
#define SOME_TEXT "a red house"
/* ComfyUI's id for node 1 inside the subgraph that is node 900. */
#define SUBGRAPH_ID "900:1"

static const struct {
	const char *type, *node, *value;
} primitives[] = {
    {"INT", "PrimitiveInt", "1"},
    {"FLOAT", "PrimitiveFloat", "1.0"},
    {"STRING", "PrimitiveString", "\"" SOME_TEXT "\""},
    {"BOOLEAN", "PrimitiveBoolean", "true"},
};

/* The node whose inputs are being filled. */
struct feeding {
	const struct generator *generator;
	struct case_graph *graph;
	const char *node;
	bool is_tested; /* and not one that makes its input */
};

static json *values_for(struct feeding feeding);
static void fill_inputs(const struct feeding *feeding, struct inputs inputs, json *values);

static json *
fixed_value(const struct generator *generator, const char *node, const struct input *input)
{
	char *key = strf("%s.%s", node, input->name);
	json *value = json_get(generator->fixed, key);

	free(key);
	return value;
}

bool
generator_has_fixed(const struct generator *generator, const char *node, const struct input *input)
{
	return fixed_value(generator, node, input) != NULL;
}

static json *
number_for(const struct case_graph *graph, const struct input *input, json *preferred)
{
	double number = json_object_get_double(preferred);
	bool is_whole = contains(input->type, "INT"),
	     is_size = ends_with(input->name, "width") || ends_with(input->name, "height");

	if (graph->settings.avoids_zero && (number == 0 || (number == 1 && is_whole)))
		preferred = json_object_new_int(is_size && is_whole ? SOME_SIDE : 2);
	return widget_within_range(input, preferred);
}

static json *
primitive_link(struct case_graph *graph, const struct input *input, const char *type)
{
	for (size_t i = 0; i < COUNT(primitives); i++) {
		if (!same(primitives[i].type, type) || !json_has(graph->object_info, primitives[i].node))
			continue;
		json *value = json_parse(primitives[i].value, strlen(primitives[i].value), NULL);
		json *preferred = json_get(input->options, "default");
		bool is_alike = json_is_number(value)
		                    ? json_is_number(preferred)
		                    : json_object_get_type(preferred) == json_object_get_type(value);
		if (is_alike && !same(json_as_string(preferred), ""))
			value = json_share(preferred);
		else if (same(type, "STRING"))
			graph->has_made_up_text = true;
		if (same(json_as_string(value), SOME_TEXT) && graph->settings.fills_texts)
			value = json_new_string("1");
		return case_graph_core(graph, primitives[i].node, 0, "value",
		                       json_is_number(value) ? number_for(graph, input, value) : value, NULL);
	}
	return NULL;
}

static json *
producer_link(const struct feeding *feeding, const char *type)
{
	const json *producer = json_get(feeding->generator->producers, type),
	           *ranks = feeding->generator->ranks;
	const char *node = json_string(producer, "node");

	if (!producer ||
	    (json_has(ranks, feeding->node) && json_number(ranks, node) >= json_number(ranks, feeding->node)))
		return NULL;
	json *values = values_for((struct feeding){feeding->generator, feeding->graph, node, false});
	return link_new(case_graph_add(feeding->graph, node, values), (size_t)json_number(producer, "slot"));
}

/* A link from something that makes one of the input's types, or NULL. */
static json *
link_for(const struct feeding *feeding, const struct input *input)
{
	struct list types = schema_types(input_link_type(input));
	json *link = NULL;

	LIST_EACH (type, types) {
		feeding->graph->has_guess |= same(type, "*");
		if (json_has(feeding->generator->core_types, type))
			return same(type, "CONDITIONING")
			           ? source_conditioning(feeding->graph, text_lower(input->name))
			       : same(type, "VAE")
			           ? source_vae(feeding->graph, feeding->node, text_lower(input->name))
			           : source_link(feeding->graph, type);
		if ((link = primitive_link(feeding->graph, input, same(type, "*") ? "INT" : type)) ||
		    (link = producer_link(feeding, type)))
			break;
	}
	return link;
}

/* For a text that is blank, or only the start of a path. */
static json *
text_value(const struct feeding *feeding, const struct input *input, json *preferred)
{
	json *path = widget_path(input, feeding->node);

	if (path && case_graph_offers(feeding->graph, "LoadImage", "image", SMOKE_PICTURE))
		return path;
	feeding->graph->has_made_up_text = true;
	return feeding->graph->settings.fills_texts ? json_new_string(SOME_TEXT) : preferred;
}

static int
way_of(const struct feeding *feeding)
{
	return feeding->is_tested ? 0 : (int)json_number(feeding->generator->ways, feeding->node);
}

/* NULL when there is no telling what the widget holds. */
static json *
widget_value(const struct feeding *feeding, const struct input *input)
{
	const struct case_settings *settings = &feeding->graph->settings;
	size_t rank = (size_t)way_of(feeding) + same(settings->loader_on_next_file, feeding->node);
	json *value = model_choice(input, feeding->node, settings->lacked_family ? NULL : settings->family,
	                           feeding->is_tested ? settings->model_rank : rank);

	if (value)
		return value;
	value = widget_listed_file(input, feeding->node);
	if (!value && !feeding->is_tested && !plan()->cuda && !simulated_gpu_is_due())
		value = json_share(full_precision_in(input));
	/* A sampler of the pack's own takes each step through its whole network. */
	if (feeding->graph->has_own_loader && same(input->name, "steps") && same(input->widget, "INT"))
		value = widget_within_range(input, json_object_new_int(OWN_SAMPLER_STEPS));
	/* A pack that makes a COLOR, say, may mean something else by it than the editor does. */
	if (!value && input->required && !json_has(input->options, "default"))
		value = producer_link(feeding, input->type);
	if (!value && !settings->keeps_sizes)
		value = widget_small_size(input);
	if (!value)
		value = widget_default(input);
	/* The first file of a list may be one such as put_files_here.txt. */
	if (input->choices && names_a_file(json_as_string(value)) &&
	    file_kind_of(json_as_string(value)) != FILE_MODEL &&
	    !starts_with(json_as_string(value), SMOKE_FILE))
		feeding->graph->has_made_up_text = true;
	if (json_is_number(value) && !input->choices)
		return number_for(feeding->graph, input, value);
	if (!same(input->widget, "STRING") ||
	    (!same(json_as_string(value), "") && !ends_with(json_as_string(value), "input/")))
		return value;
	return text_value(feeding, input, value);
}

static json *
required_value(const struct feeding *feeding, const struct input *input)
{
	json *value = same(input->type, "COMBO") ? widget_default(input) : link_for(feeding, input);

	if (value)
		return value;
	if (same(input->type, "COMBO"))
		return case_graph_lack(
		    feeding->graph,
		    strf("%s has nothing to choose from; it may need a model or an input file", input->name));
	/* A type with a default is a widget that the pack's scripts draw. */
	if (json_get(input->options, "default"))
		return widget_default(input);
	if (!feeding->graph->lack)
		feeding->graph->lacked_type = input_link_type(input);
	return case_graph_lack(feeding->graph, strf("nothing here makes the %s that %s needs",
	                                            input_link_type(input), input->name));
}

/* What the settings or the config says, or NULL. */
static json *
given_value(const struct feeding *feeding, const struct input *input)
{
	const struct case_settings *settings = &feeding->graph->settings;

	if (feeding->is_tested)
		buf_add(&feeding->graph->inputs, input, sizeof(*input));
	const json *values =
	    feeding->is_tested ? settings->values : json_get(settings->loader_values, feeding->node);
	if (json_has(values, input->name))
		return widget_literal(json_get(values, input->name));
	return widget_literal(fixed_value(feeding->generator, feeding->node, input));
}

static void
fill_dynamic_choice(const struct feeding *feeding, const struct input *input, json *values)
{
	json *given = given_value(feeding, input);
	const char *key = given ? json_as_string(given) : json_string(json_at(input->choices, 0), "key");

	json_set_string(values, input->name, key);
	fill_inputs(feeding, input_branch(input, key), values);
}

/* Of an optional socket. */
static bool
is_connected(const struct feeding *feeding, const struct input *input)
{
	const struct case_settings *settings = &feeding->graph->settings;

	if (feeding->is_tested)
		return settings->connects_all != json_has(settings->toggled, input->name);
	return way_of(feeding) == WAY_CONNECTED && json_has(feeding->generator->core_types, input->type);
}

/* Optional widgets are set too, since the editor always sends them. */
static void
fill_input(const struct feeding *feeding, const struct input *input, json *values)
{
	const struct case_settings *settings = &feeding->graph->settings;
	json *value = given_value(feeding, input);

	if (!value && input->widget)
		value = widget_value(feeding, input);
	if (!value && input->required)
		value = required_value(feeding, input);
	else if (!value && is_connected(feeding, input))
		value = link_for(feeding, input);
	if (value)
		json_set(values, input->name, value);
	const char *name = json_as_string(value);
	feeding->graph->has_own_loader |= file_kind_of(name) == FILE_MODEL;
	feeding->graph->names_stand_in |= is_stand_in_model_name(name);
	if (same(name, stand_in_model_name(settings->family)) && case_graph_takes_family(feeding->graph))
		feeding->graph->has_models = true;
}

/* The sockets that it needs, and one more that is optional. */
static void
fill_row(const struct feeding *feeding, const struct input *input, json *values)
{
	struct inputs row = input_row(input);

	for (size_t i = 0; i < row.count && (i == 0 || row.items[i - 1].required); i++) {
		row.items[i].required |= i == 0 && input->required;
		fill_input(feeding, &row.items[i], values);
	}
	free(row.items);
}

static void
fill_inputs(const struct feeding *feeding, struct inputs inputs, json *values)
{
	for (size_t i = 0; i < inputs.count; i++) {
		const struct input *input = &inputs.items[i];
		if (same(input->type, DYNAMIC_COMBO))
			fill_dynamic_choice(feeding, input, values);
		else if (same(input->type, AUTOGROW))
			fill_row(feeding, input, values);
		else
			fill_input(feeding, input, values);
	}
	free(inputs.items);
}

static json *
values_for(struct feeding feeding)
{
	json *values = json_new_object();

	fill_inputs(&feeding, schema_inputs(json_get(feeding.graph->object_info, feeding.node)), values);
	return values;
}

/* The new types that the pack's nodes can make from those that are known. */
static json *
next_producers(const struct generator *generator, const json *nodes)
{
	json *found = json_new_object();

	JSON_EACH (each, nodes) {
		const char *node = json_as_string(each);
		const json *schema = json_get(generator->object_info, node);
		struct case_graph probe = {generator->object_info, plain_settings,
		                           .prompt = json_new_object()};
		json_free(values_for((struct feeding){generator, &probe, node, false}));
		double size = (double)json_count(probe.prompt);
		for (size_t slot = 0; !probe.lack && schema_output_type(schema, slot); slot++) {
			const char *type = schema_output_type(schema, slot);
			/* Later outputs often only pass on an optional input. */
			double cost = size + (double)slot;
			if (json_has(generator->producers, type) || json_has(generator->core_types, type) ||
			    same(type, "*") || same(type, "COMBO") ||
			    (json_has(found, type) && json_number(json_get(found, type), "size") <= cost))
				continue;
			json *producer = json_set(found, type, json_new_object());
			json_set_string(producer, "node", node);
			json_set_number(producer, "slot", (double)slot);
			json_set_number(producer, "size", cost);
		}
		json_free(probe.prompt);
	}
	for (size_t i = 0; i < COUNT(primitives); i++)
		json_object_object_del(found, primitives[i].type);
	return found;
}

struct generator
generator_open(const json *object_info, const json *producers, const json *fixed)
{
	struct generator generator = {
	    object_info,      fixed, producers, NULL, source_types(object_info), json_new_object(),
	    json_new_object()};
	int rank = 0;

	for (json *found; json_count(found = next_producers(&generator, producers)); rank++) {
		JSON_EACH_KEY (type, producer, found) {
			json_set(generator.producers, type, json_share(producer));
			if (!json_has(generator.ranks, json_string(producer, "node")))
				json_set_number(generator.ranks, json_string(producer, "node"), rank);
		}
	}
	return generator;
}

static json *
values_in_way(struct generator generator, const char *node, const char *family, int way)
{
	json *ways = json_copy(generator.ways);
	struct case_graph probe = {generator.object_info, plain_settings, .prompt = json_new_object()};

	json_set_number(ways, node, way);
	generator.ways = ways;
	probe.settings.family = family;
	return values_for((struct feeding){&generator, &probe, node, false});
}

bool
generator_has_way(const struct generator *generator, const char *node, const char *family, int way)
{
	return !json_object_equal(values_in_way(*generator, node, family, way),
	                          values_in_way(*generator, node, family, 0));
}

struct generator
generator_with_next_makers(const struct generator *generator, const char *node)
{
	struct inputs inputs = schema_inputs(json_get(generator->object_info, node));
	struct generator found = *generator;

	for (const struct input *input = inputs.items; input < inputs.items + inputs.count; input++) {
		const char *maker = json_string(json_get(generator->producers, input->type), "node");
		if (!maker || !input->required)
			continue;
		json *others = json_new_array();
		JSON_EACH (each, found.nodes)
			if (!same(json_as_string(each), maker))
				json_add(others, json_share(each));
		struct generator without = generator_open(found.object_info, others, found.fixed);
		without.ways = found.ways;
		struct case_graph probe = generator_build(&without, node, plain_settings);
		found = probe.lack ? found : without;
		case_graph_free(&probe);
	}
	free(inputs.items);
	return found;
}

static void
show(struct case_graph *graph, json *link, const char *type)
{
	bool is_image = same(type, "IMAGE");
	bool is_mask = same(type, "MASK") && json_has(graph->object_info, "MaskPreview");
	json *values = json_new_object();

	json_set(values, is_image ? "images" : is_mask ? "mask" : "source", link);
	case_graph_add(graph, is_image ? "PreviewImage" : is_mask ? "MaskPreview" : "PreviewAny", values);
}

/* Every output is shown, so that one which is not returned is noticed. Hooks only run in a sampling. */
static void
use_outputs(const struct generator *generator, struct case_graph *graph, const json *schema)
{
	json *links = json_new_object();

	for (size_t slot = 0; schema_output_type(schema, slot); slot++) {
		const char *type = schema_output_type(schema, slot);
		/* A preview that failed on a None beside a model would keep that from being sampled with. */
		show(graph, link_new(graph->id, slot), json_has(links, "MODEL") ? "*" : type);
		if (!json_has(links, type))
			json_set(links, type, link_new(graph->id, slot));
	}
	/* Conditioning is mostly data, so sampling it again for each value shows little. */
	bool has_hooks =
	    json_has(links, "NOISE") || (json_has(links, "CONDITIONING") && !graph->settings.varied);
	for (const char *const *type = WORDS("MODEL", "GUIDER", "SAMPLER"); *type; type++)
		graph->has_patch |= json_has(links, *type);
	has_hooks |= graph->has_patch;
	if (has_hooks && !graph->settings.skips_sampling && !graph->settings.lacked_family &&
	    template_has_text(graph->settings.family) && json_has(generator->core_types, "MODEL"))
		source_sampling(graph, links);
	json_free(links);
}

struct case_graph
generator_build(const struct generator *generator, const char *node, struct case_settings settings)
{
	const json *schema = json_get(generator->object_info, node);
	struct case_graph graph = {generator->object_info, settings, .prompt = json_new_object()};
	json *values = values_for((struct feeding){generator, &graph, node, true});

	/* A script may send what the schema lacks, or leave a widget out. */
	JSON_EACH_KEY (name, value, settings.values)
		if (!value)
			json_object_object_del(values, name);
		else if (!json_has(values, name) && !strchr(name, '.'))
			json_set(values, name, widget_literal(value));
	graph.id = settings.in_subgraph ? SUBGRAPH_ID : strf("%zu", json_count(graph.prompt) + 1);
	json *tested = json_set(graph.prompt, graph.id, json_new_object());
	json_set_string(tested, "class_type", node);
	json_set(tested, "inputs", values);
	use_outputs(generator, &graph, schema);
	if (!schema_output_type(schema, 0) && !json_flag(schema, "output_node"))
		graph.lack = NEVER_RUN;
	return graph;
}

struct case_graph
generator_build_sampling(const struct generator *generator, const char *family, int steps)
{
	struct case_graph graph = {generator->object_info, plain_settings, .prompt = json_new_object()};

	graph.settings.family = family;
	graph.settings.steps = steps;
	graph.settings.is_abridged = steps == ABRIDGED_STEPS;
	graph.settings.words = "in a sampling without the node";
	graph.id = source_sampling(&graph, NULL);
	return graph;
}

const char *
generator_file_stem(const char *node)
{
	static struct list nodes, stems;
	const char *stem = path_safe_name(text_shorten(node, NAME_LIMIT));
	size_t namesakes = 0;

	if (!list_has(&nodes, node)) {
		list_add(&nodes, copy_string(node));
		list_add(&stems, stem);
	}
	for (size_t i = 0; !same(nodes.items[i], node); i++)
		namesakes += strcasecmp(stems.items[i], stem) == 0;
	return namesakes ? strf("%s~%zu", stem, namesakes + 1) : stem;
}
