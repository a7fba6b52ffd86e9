#include "smoke/variations.h"

#include <math.h>
#include <stdlib.h>

#include "base/filename.h"
#include "base/text.h"
#include "graph/links.h"
#include "smoke/widget_values.h"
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

struct varying {
	const struct generator *generator;
	const char *node;
	struct case_graph base;
	struct settings_list list;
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
	struct varying varying = {generator, node, generator_build(generator, node, failed), {0}};

	ADD_CHANGED(&varying, steps, plain_settings.steps, NULL);
	ADD_CHANGED(&varying, avoids_zero, true, NULL);
	ADD_CHANGED(&varying, frames, SEVERAL_FRAMES, NULL);
	add_if_new(&varying, at_full_size(failed), NULL);
	case_graph_free(&varying.base);
	return varying.list;
}

struct settings_list
settings_to_start(const struct generator *generator, const char *node)
{
	struct case_settings plain = plain_settings;
	struct family_guess family = family_of_node(generator->object_info, node);

	if (family.name)
		plain.family = family.name;
	plain.lacked_family = family.unknown;
	struct varying varying = {generator, node, generator_build(generator, node, plain), {0}};
	/* A picture of that size would take a stand-in many seconds. */
	struct case_settings rich = varying.base.has_models ? plain : at_full_size(plain);

	add(&varying.list, plain, NULL);
	ADD_CHANGED(&varying, connects_all, true, "with its optional inputs connected");
	ADD_CHANGED(&varying, frames, SEVERAL_FRAMES, strf("with %d frames", SEVERAL_FRAMES));
	ADD_CHANGED(&varying, fills_texts, true, "with words in its blank texts");
	add_if_new(&varying, rich, strf("at %d pixels, with its default sizes", FULL_SIDE));
	rich.connects_all = true;
	rich.frames = SEVERAL_FRAMES;
	add_if_new(&varying, rich, strf("with its optional inputs connected, and %d frames", SEVERAL_FRAMES));
	ADD_CHANGED(&varying, avoids_zero, true, "with no number at 0 and no count at 1");
	/* A family with each kind of network: a larger U-Net, a transformer, and one for video. */
	for (const char *const *other = WORDS("sdxl", "flux", "wan");
	     *other && varying.base.has_models && !family.name; other++)
		ADD_CHANGED(&varying, family, *other, NULL);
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
	settings.value = value;
	if (value)
		add_if_new(varying, settings,
		           strf("with %s = %s", input->name, text_shorten(json_text(value), VALUE_BYTES)));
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
	const char *stand_in = stand_in_model_name(varying->base.settings.family);

	if (input_takes_several(input) || is_list_of_comfyui(varying, input))
		return;
	JSON_EACH (choice, input->choices) {
		json *value = json_is_object(choice) ? json_get(choice, "key") : choice;
		const char *name = json_as_string(value);
		bool is_ours = starts_with(name, SMOKE_FILE);
		if (is_ours ? same(name, stand_in)
		            : file_kind_of(name) == FILE_NONE || file_kind_of(name) == FILE_OTHER)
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

struct settings_list
settings_to_vary(const struct generator *generator, const char *node, struct case_settings passed)
{
	/* There are many to try, and most of their cost is the sampling. */
	passed.steps = 1;
	struct varying varying = {generator, node, generator_build(generator, node, passed), {0}};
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
	case_graph_free(&varying.base);
	return varying.list;
}
