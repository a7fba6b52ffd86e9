#include "smoke/variations.h"

#include <math.h>
#include <stdlib.h>

#include "base/filename.h"
#include "base/text.h"
#include "graph/links.h"
#include "supply/family.h"

#define FULL_SIDE 512
/* Video models take 4n + 1. */
#define SEVERAL_FRAMES 5
#define ODD_WIDTH 107
#define ODD_HEIGHT 75
/* Beyond these, a count or a factor may cost minutes or gigabytes. */
#define AFFORDABLE_COUNT 16
#define AFFORDABLE_AMOUNT 100
#define VALUE_BYTES 60
#define MOST_OTHER_MAKERS 2

struct varying {
	const struct generator *generator;
	const char *node;
	struct case_graph base;
	struct settings_list list;
	const char *loader; /* whose inputs are being varied, in place of the node's own */
};

static void
add(struct settings_list *list, struct case_settings settings, const char *words)
{
	if (words)
		settings.words = settings.words ? strf("%s, and %s", settings.words, words) : words;
	list->items = reallocate(list->items, (list->count + 1) * sizeof(settings));
	list->items[list->count++] = settings;
}

/* Unless it comes to the same graph, or to none. */
static void
add_if_new(struct varying *varying, struct case_settings settings, const char *words)
{
	struct case_graph graph = generator_build(varying->generator, varying->node, settings);

	if (!graph.lack && !json_object_equal(graph.prompt, varying->base.prompt))
		add(&varying->list, settings, words);
	case_graph_free(&graph);
}

#define ADD_CHANGED(varying, field, changed, words)                                                          \
	do {                                                                                                 \
		struct case_settings settings = (varying)->base.settings;                                    \
		settings.field = (changed);                                                                  \
		add_if_new(varying, settings, words);                                                        \
	} while (0)

static struct case_settings
at_full_size(struct case_settings settings)
{
	settings.width = settings.height = FULL_SIDE;
	settings.keeps_sizes = true;
	return settings;
}

struct settings_list
settings_more_ample(const struct generator *generator, const char *node, struct case_settings failed)
{
	struct varying varying = {generator, node, generator_build(generator, node, failed), .loader = NULL};

	ADD_CHANGED(&varying, steps, plain_settings.steps, NULL);
	ADD_CHANGED(&varying, avoids_zero, true, NULL);
	ADD_CHANGED(&varying, frames, SEVERAL_FRAMES, NULL);
	add_if_new(&varying, at_full_size(failed), NULL);
	case_graph_free(&varying.base);
	return varying.list;
}

/* A node may take what only one of the makers of a type gives. */
static void
add_other_makers(struct varying *varying)
{
	struct generator generator = *varying->generator;
	struct case_settings settings = varying->base.settings;

	while (!varying->base.lack && settings.makers_passed++ < MOST_OTHER_MAKERS) {
		struct generator next = generator_with_next_makers(&generator, varying->node);
		if (next.nodes == generator.nodes)
			return;
		add(&varying->list, settings, "with an input from another of the pack's nodes");
		generator = next;
	}
}

struct settings_list
settings_to_start(const struct generator *generator, const char *node)
{
	struct case_settings plain = plain_settings;
	struct family_guess family = family_of_node(generator->object_info, node);

	if (family.name)
		plain.family = family.name;
	plain.lacked_family = family.unknown;
	struct varying varying = {generator, node, generator_build(generator, node, plain), .loader = NULL};
	/* A picture of that size would take a stand-in many seconds. */
	struct case_settings rich = varying.base.has_models ? plain : at_full_size(plain);

	add(&varying.list, plain, NULL);
	for (size_t rank = 1; rank < MOST_MODEL_CHOICES; rank++)
		ADD_CHANGED(&varying, model_rank, rank, "with another file of its list");
	ADD_CHANGED(&varying, connects_all, true, "with its optional inputs connected");
	JSON_EACH_KEY (id, feeder, varying.base.prompt) {
		const char *type = copy_string(json_string(feeder, "class_type"));
		if (varying.base.has_own_loader && !same(id, varying.base.id))
			ADD_CHANGED(&varying, loader_on_next_file, type,
			            strf("with another file in %s", type));
	}
	add_other_makers(&varying);
	ADD_CHANGED(&varying, frames, SEVERAL_FRAMES, strf("with %d frames", SEVERAL_FRAMES));
	ADD_CHANGED(&varying, fills_texts, true, "with words in its blank texts");
	add_if_new(&varying, rich, strf("at %d pixels, with its default sizes", FULL_SIDE));
	rich.connects_all = true;
	rich.frames = SEVERAL_FRAMES;
	add_if_new(&varying, rich, strf("with its optional inputs connected, and %d frames", SEVERAL_FRAMES));
	ADD_CHANGED(&varying, avoids_zero, true, "with no number at 0 and no count at 1");
	/* A family with each kind of network: a larger U-Net, a transformer, and one for video. */
	for (const char *const *other = WORDS("sdxl", "flux", "wan");
	     *other && varying.base.has_models && !family.name; other++) {
		ADD_CHANGED(&varying, family, *other, NULL);
		/* An adapter is for one family, and often takes its encoder through an optional input. */
		struct case_settings adapted = plain;
		adapted.family = *other;
		adapted.connects_all = true;
		if (varying.base.has_own_loader && !varying.base.lack)
			add_if_new(&varying, adapted, "with its optional inputs connected");
	}
	case_graph_free(&varying.base);
	return varying.list;
}

static void
vary_context(struct varying *varying)
{
	const json *schema = json_get(varying->generator->object_info, varying->node);
	const char *hidden = json_text(json_get(json_get(schema, "input"), "hidden"));
	struct case_settings odd = varying->base.settings, bare = odd;

	if (varying->base.settings.frames == 1)
		ADD_CHANGED(varying, frames, 2, "with a batch of two");
	odd.width = ODD_WIDTH;
	odd.height = ODD_HEIGHT;
	add_if_new(varying, odd, strf("at %d x %d pixels", ODD_WIDTH, ODD_HEIGHT));
	ADD_CHANGED(varying, alpha, true, "with an alpha channel");
	if (contains(hidden, "\"UNIQUE_ID\""))
		ADD_CHANGED(varying, in_subgraph, true, "with an id as inside a subgraph");
	bare.without_pnginfo = true;
	if (contains(hidden, "\"EXTRA_PNGINFO\""))
		add(&varying->list, bare, "without extra_pnginfo, as when it is queued through the API");
}

static void
vary_value(struct varying *varying, const struct input *input, json *value)
{
	struct case_settings settings = varying->base.settings;

	settings.varied = input->name;
	settings.varied_loader = varying->loader;
	settings.value = value;
	if (value)
		add_if_new(varying, settings,
		           strf("with %s%s = %s", varying->loader ? strf("%s's ", varying->loader) : "",
		                input->name, text_shorten(json_text(value), VALUE_BYTES)));
}

static bool
is_affordable(const struct input *input, const json *bound, bool is_lowest)
{
	const char *name = text_lower(input->name);
	double number = json_object_get_double(bound);
	bool multiplies = same(input->widget, "INT");

	for (const char *const *word = WORDS("scale", "factor", "mult", "pixel", "radius", "sigma", "blur",
	                                     "size", "sec", "duration", "fps", "rate");
	     *word; word++)
		multiplies |= contains(name, *word);
	return contains(name, "seed") || (is_lowest && number > 0) ||
	       fabs(number) <= (multiplies ? AFFORDABLE_COUNT : AFFORDABLE_AMOUNT);
}

static void
vary_number(struct varying *varying, const struct input *input)
{
	json *now = json_get(prompt_inputs(varying->base.prompt, varying->base.id), input->name);

	for (const char *const *end = WORDS("min", "max"); *end; end++) {
		json *bound = json_get(input->options, *end);
		if (json_is_number(bound) && is_affordable(input, bound, same(*end, "min")) &&
		    json_object_get_double(bound) != json_object_get_double(now))
			vary_value(varying, input, bound);
	}
}

static bool
is_list_of_comfyui(const struct varying *varying, const struct input *input)
{
	struct inputs sampler = schema_inputs(json_get(varying->generator->object_info, "KSampler"));
	bool is = false;

	for (size_t i = 0; i < sampler.count; i++)
		is |= sampler.items[i].choices && json_object_equal(sampler.items[i].choices, input->choices);
	free(sampler.items);
	return is;
}

/* ComfyUI's own lists of samplers and schedulers would only test ComfyUI. */
static void
vary_choice(struct varying *varying, const struct input *input)
{
	if (input_takes_several(input) || is_list_of_comfyui(varying, input))
		return;
	JSON_EACH (choice, input->choices) {
		json *value = json_is_object(choice) ? json_get(choice, "key") : choice;
		const char *name = json_as_string(value);
		enum file_kind kind = file_kind_of(name);
		if (kind == FILE_MODEL
		        ? !varying->loader &&
		              model_choice_is_worth_varying(input, name, varying->base.settings.family)
		        : !starts_with(name, SMOKE_FILE) && (kind == FILE_NONE || kind == FILE_OTHER))
			vary_value(varying, input, value);
	}
}

static void
vary_input(struct varying *varying, const struct input *input)
{
	const json *now = json_get(prompt_inputs(varying->base.prompt, varying->base.id), input->name);

	if (same(input->widget, "BOOLEAN"))
		vary_value(varying, input, json_object_new_boolean(!json_object_get_boolean(now)));
	else if (same(input->widget, "INT") || same(input->widget, "FLOAT"))
		vary_number(varying, input);
	else if (!input->widget && !input->required && !input->choices)
		ADD_CHANGED(varying, toggled, input->name,
		            strf("with its optional input %s %s", input->name, now ? "open" : "connected"));
}

static bool
is_loader(const char *type, const json *values)
{
	JSON_EACH_KEY (input, value, values)
		if (file_kind_of(json_as_string(value)) == FILE_MODEL)
			return true;
	return contains(text_lower(type), "load");
}

/* A choice such as a precision shows only where the model is used. */
static void
vary_loader(struct varying *varying, const char *type, const json *values)
{
	struct inputs inputs = schema_inputs(json_get(varying->generator->object_info, type));

	varying->loader = type;
	for (const struct input *input = inputs.items; input < inputs.items + inputs.count; input++) {
		if (generator_has_fixed(varying->generator, type, input))
			continue;
		if (same(input->widget, "BOOLEAN"))
			vary_value(varying, input, json_object_new_boolean(!json_flag(values, input->name)));
		vary_choice(varying, input);
	}
	free(inputs.items);
}

struct settings_list
settings_to_vary(const struct generator *generator, const char *node, struct case_settings passed)
{
	/* There are many to try, and most of their cost is the sampling. */
	passed.steps = 1;
	struct varying varying = {generator, node, generator_build(generator, node, passed), .loader = NULL};
	const struct input *inputs = (const struct input *)varying.base.inputs.data;
	size_t count = varying.base.inputs.length / sizeof(*inputs);

	vary_context(&varying);
	for (size_t i = 0; i < count; i++)
		if (!generator_has_fixed(generator, node, &inputs[i]))
			vary_input(&varying, &inputs[i]);
	/* Long lists come last, where the budget cuts first. */
	for (size_t i = 0; i < count; i++)
		if (!generator_has_fixed(generator, node, &inputs[i]))
			vary_choice(&varying, &inputs[i]);
	JSON_EACH_KEY (id, feeder, varying.base.prompt) {
		const char *type = copy_string(json_string(feeder, "class_type"));
		if (!same(id, varying.base.id) && json_includes(generator->nodes, type) &&
		    is_loader(type, json_get(feeder, "inputs")))
			vary_loader(&varying, type, json_get(feeder, "inputs"));
	}
	case_graph_free(&varying.base);
	return varying.list;
}
