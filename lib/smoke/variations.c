#include "smoke/variations.h"

#include <math.h>
#include <stdlib.h>

#include "base/text.h"
#include "graph/filename.h"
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
	struct sketch base;
	struct recipes recipes;
};

static void
add(struct recipes *recipes, struct recipe recipe, const char *words)
{
	if (words)
		recipe.words = recipe.words ? strf("%s, and %s", recipe.words, words) : words;
	recipes->items = reallocate(recipes->items, (recipes->count + 1) * sizeof(recipe));
	recipes->items[recipes->count++] = recipe;
}

/* Unless it comes to the same graph, or to none. */
static void
add_if_new(struct varying *varying, struct recipe recipe, const char *words)
{
	struct sketch sketch = generator_build(varying->generator, varying->node, recipe);

	if (!sketch.lack && !json_object_equal(sketch.prompt, varying->base.prompt))
		add(&varying->recipes, recipe, words);
	sketch_free(&sketch);
}

#define ADD_CHANGED(varying, field, changed, words)                                                          \
	do {                                                                                                 \
		struct recipe recipe = (varying)->base.recipe;                                               \
		recipe.field = (changed);                                                                    \
		add_if_new(varying, recipe, words);                                                          \
	} while (0)

static struct recipe
at_full_size(struct recipe recipe)
{
	recipe.width = recipe.height = FULL_SIDE;
	recipe.keeps_sizes = true;
	return recipe;
}

struct recipes
recipes_more_ample(const struct generator *generator, const char *node, struct recipe failed)
{
	struct varying varying = {generator, node, generator_build(generator, node, failed), {0}};

	ADD_CHANGED(&varying, steps, recipe_plain.steps, NULL);
	ADD_CHANGED(&varying, avoids_zero, true, NULL);
	ADD_CHANGED(&varying, frames, SEVERAL_FRAMES, NULL);
	add_if_new(&varying, at_full_size(failed), NULL);
	sketch_free(&varying.base);
	return varying.recipes;
}

struct recipes
recipes_to_start(const struct generator *generator, const char *node)
{
	struct recipe plain = recipe_plain;
	struct family_guess family = family_of_node(generator->object_info, node);

	if (family.name)
		plain.family = family.name;
	struct varying varying = {generator, node, generator_build(generator, node, plain), {0}};
	/* A picture of that size would take a stand-in many seconds. */
	struct recipe rich = varying.base.has_models ? plain : at_full_size(plain);

	add(&varying.recipes, plain, NULL);
	ADD_CHANGED(&varying, connects_all, true, "with its optional inputs connected");
	ADD_CHANGED(&varying, frames, SEVERAL_FRAMES, strf("with %d frames", SEVERAL_FRAMES));
	ADD_CHANGED(&varying, fills_texts, true, "with words in its blank texts");
	add_if_new(&varying, rich, strf("at %d pixels, with its default sizes", FULL_SIDE));
	rich.connects_all = true;
	rich.frames = SEVERAL_FRAMES;
	add_if_new(&varying, rich, strf("with its optional inputs connected, and %d frames", SEVERAL_FRAMES));
	/* A family with each kind of network: a larger U-Net, a transformer, and one for video. */
	for (const char *const *other = WORDS("sdxl", "flux", "wan");
	     *other && varying.base.has_models && !family.name && !family.unknown; other++)
		ADD_CHANGED(&varying, family, *other, NULL);
	sketch_free(&varying.base);
	return varying.recipes;
}

static void
vary_context(struct varying *varying)
{
	const json *schema = json_get(varying->generator->object_info, varying->node);
	const char *hidden = json_text(json_get(json_get(schema, "input"), "hidden"));
	struct recipe odd = varying->base.recipe, bare = odd;

	if (varying->base.recipe.frames == 1)
		ADD_CHANGED(varying, frames, 2, "with a batch of two");
	odd.width = ODD_WIDTH;
	odd.height = ODD_HEIGHT;
	add_if_new(varying, odd, strf("at %d x %d pixels", ODD_WIDTH, ODD_HEIGHT));
	ADD_CHANGED(varying, alpha, true, "with an alpha channel");
	if (contains(hidden, "\"UNIQUE_ID\""))
		ADD_CHANGED(varying, in_subgraph, true, "with an id as inside a subgraph");
	bare.without_pnginfo = true;
	if (contains(hidden, "\"EXTRA_PNGINFO\""))
		add(&varying->recipes, bare, "without extra_pnginfo, as when it is queued through the API");
}

static void
vary_value(struct varying *varying, const struct input *input, json *value)
{
	struct recipe recipe = varying->base.recipe;

	recipe.varied = input->name;
	recipe.value = value;
	if (value)
		add_if_new(varying, recipe,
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
	const char *stand_in = stand_in_model_name(varying->base.recipe.family);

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

struct recipes
recipes_to_vary(const struct generator *generator, const char *node, struct recipe passed)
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
	sketch_free(&varying.base);
	return varying.recipes;
}
