#include "smoke/variations.h"

#include <math.h>
#include <stdlib.h>

#include "base/filename.h"
#include "base/text.h"
#include "graph/links.h"
#include "smoke/widget_values.h"

/* Beyond these, a count or a factor may cost minutes or gigabytes. */
#define AFFORDABLE_COUNT 16
#define AFFORDABLE_AMOUNT 100
#define MOST_COMPARED_VALUES 4
#define SMALLEST_SIDE 64
#define NUDGE 0.07
#define FINEST_STEP 0.01

static void
vary_value(struct varying *varying, const char *loader, const struct input *input, json *value)
{
	if (value)
		varying_add(varying, settings_with_value(varying->base.settings, loader, input->name, value),
		            NULL);
}

static bool
multiplies(const struct input *input)
{
	return same(input->widget, "INT") ||
	       any_word(contains, text_lower(input->name),
	                WORDS("scale", "factor", "mult", "pixel", "radius", "sigma", "blur", "size", "sec",
	                      "duration", "fps", "rate"));
}

static bool
is_affordable(const struct input *input, const json *bound, bool is_lowest)
{
	double number = json_object_get_double(bound);

	return contains(text_lower(input->name), "seed") || (is_lowest && number > 0) ||
	       fabs(number) <= (multiplies(input) ? AFFORDABLE_COUNT : AFFORDABLE_AMOUNT);
}

/* The nearest that the widget can be set to; NULL for what is no number. */
static json *
settable(const struct input *input, json *compared)
{
	double number = json_object_get_double(compared), step = fmax(json_number(input->options, "step"), 1);
	bool is_side = any_word(ends_with, input->name, WORDS("width", "height", "size", "resolution"));

	if (!json_is_number(compared) || fabs(number) > INT32_MAX)
		return NULL;
	if (!same(input->widget, "INT"))
		return widget_within_range(input, json_object_new_double_s(number, strf("%.12g", number)));
	double lowest = fmod(json_number(input->options, "min"), step);
	if (is_side && number > 0 && number < SMALLEST_SIDE)
		number = SMALLEST_SIDE;
	return widget_within_range(
	    input, json_object_new_int64((int64_t)(lowest + ceil((number - lowest) / step) * step)));
}

static void
vary_number(struct varying *varying, const struct input *input, const json *compared)
{
	double now = json_object_get_double(varying_value(varying, input));
	json *tried = json_new_object();

	json_set_flag(tried, strf("%g", now), true);
	for (const char *const *end = WORDS("min", "max"); *end; end++) {
		json *bound = json_get(input->options, *end);
		if (!json_is_number(bound) || json_object_get_double(bound) == now)
			continue;
		json_set_flag(tried, strf("%g", json_object_get_double(bound)), true);
		if (is_affordable(input, bound, same(*end, "min")))
			vary_value(varying, NULL, input, bound);
		else if (same(*end, "max") && varying->base.settings.varied && same(input->widget, "FLOAT") &&
		         now > 0 && now <= 1)
			vary_value(varying, NULL, input, json_object_new_double(2 * now));
	}
	size_t most = json_count(tried) + MOST_COMPARED_VALUES;
	JSON_EACH (each, compared) {
		json *value = settable(input, each);
		double number = json_object_get_double(value);
		/* A widget without a range takes a number below 0, and few nodes are meant to. */
		bool is_meant = number >= 0 || json_has(input->options, "min");
		if (!value || !is_meant || json_has(tried, strf("%g", number)) || json_count(tried) == most ||
		    (!is_affordable(input, value, false) && fabs(number) > fmax(fabs(now), SMALLEST_SIDE)))
			continue;
		json_set_flag(tried, strf("%g", number), true);
		vary_value(varying, NULL, input, value);
	}
	json_free(tried);
}

static void
vary_text(struct varying *varying, const struct input *input, const json *compared)
{
	struct case_settings settings = varying->base.settings;

	settings.varies_text = true;
	for (size_t i = 0; i < json_count(compared) && i < MOST_COMPARED_VALUES; i++)
		if (json_as_string(json_at(compared, i)))
			varying_add(varying,
			            settings_with_value(settings, NULL, input->name, json_at(compared, i)),
			            NULL);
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
vary_choice(struct varying *varying, const char *loader, const struct input *input, const json *compared)
{
	if (input_takes_several(input) || is_list_of_comfyui(varying, input))
		return;
	for (size_t i = 0; i < json_count(input->choices); i++) {
		json *choice = json_at(input->choices, i),
		     *value = json_is_object(choice) ? json_get(choice, "key") : choice;
		const char *name = json_as_string(value);
		enum file_kind kind = file_kind_of(name);
		struct case_settings settings =
		    settings_with_value(varying->base.settings, loader, input->name, value);
		/* The last is the likeliest to have been added without its code. */
		settings.is_from_long_list =
		    (i + 1 < json_count(input->choices) || varying->base.settings.varied) &&
		    !json_includes(compared, name) && !json_is_object(choice);
		if (value && (kind == FILE_MODEL ? !loader && model_choice_is_worth_varying(
		                                                  input, name, varying->base.settings.family)
		                                 : !starts_with(name, SMOKE_FILE) &&
		                                       (kind == FILE_NONE || kind == FILE_OTHER)))
			varying_add(varying, settings, NULL);
	}
}

static void
toggle_socket(struct varying *varying, const struct input *input)
{
	struct case_settings settings = varying->base.settings;

	json_set_flag(settings.toggled = json_copy(settings.toggled), input->name, true);
	varying_add(varying, settings,
	            strf("with its optional input %s %s", input->name,
	                 varying_value(varying, input) ? "open" : "connected"));
}

static void
vary_input(struct varying *varying, const struct input *input, const json *compared)
{
	if (same(input->widget, "BOOLEAN"))
		vary_value(varying, NULL, input,
		           json_object_new_boolean(!json_object_get_boolean(varying_value(varying, input))));
	else if (same(input->widget, "INT") || same(input->widget, "FLOAT"))
		vary_number(varying, input, compared);
	else if (same(input->widget, "STRING"))
		vary_text(varying, input, compared);
	else if (!input->widget && !input->required && !input->choices)
		toggle_socket(varying, input);
}

static bool
is_worth_varying(const struct varying *varying, const struct input *input, const json *uses, bool has_all)
{
	const json *use = json_get(uses, input->name);

	return (use ? json_count(json_get(use, "places")) > 0 : !has_all) &&
	       !json_has(varying->base.settings.values, input->name) &&
	       !json_has(varying->base.settings.toggled, input->name) &&
	       !generator_has_fixed(varying->generator, varying->node, input);
}

/* Large counts and factors would multiply each other's cost, and a dynamic choice brings other inputs. */
static bool
may_share_case(const struct varying *varying, const struct input *input, const json *value)
{
	bool is_larger = json_is_number(value) && json_object_get_double(value) >
	                                              json_object_get_double(varying_value(varying, input));

	return input->widget && !input_is_dynamic(input) && !same(input->type, DYNAMIC_COMBO) &&
	       file_kind_of(json_as_string((json *)value)) != FILE_MODEL &&
	       !(is_larger && multiplies(input) && !contains(input->name, "seed"));
}

static void
vary_each(struct varying *varying, const json *uses, bool has_all, bool takes_lists)
{
	INPUT_EACH (input, varying->base) {
		const json *use = json_get(uses, input->name), *compared = json_get(use, "values");
		size_t first = varying->list.count;
		if (!is_worth_varying(varying, input, uses, has_all))
			continue;
		if (takes_lists)
			vary_choice(varying, NULL, input, compared);
		else
			vary_input(varying, input, compared);
		for (size_t i = first; i < varying->list.count; i++) {
			struct case_settings *added = &varying->list.items[i];
			added->is_untested =
			    use && !json_count(compared) &&
			    may_share_case(varying, input, json_get(added->values, input->name));
		}
	}
}

/* Long lists come last, where the budget cuts first. */
void
vary_inputs(struct varying *varying, const json *uses, bool has_all)
{
	vary_each(varying, uses, has_all, false);
	vary_each(varying, uses, has_all, true);
}

/* At a default of 0 or 1, and at the ends, a term of a formula has no effect. */
void
vary_all_amounts(struct varying *varying)
{
	struct case_settings all = varying->base.settings;
	struct settings_list parts = {0};

	INPUT_EACH (input, varying->base) {
		if (!same(input->widget, "FLOAT") || !json_is_number(varying_value(varying, input)) ||
		    !is_worth_varying(varying, input, NULL, false))
			continue;
		double now = json_object_get_double(varying_value(varying, input)),
		       step = fmax(json_number(input->options, "step"), FINEST_STEP);
		double change = ceil(NUDGE * fmax(fabs(now), 1) / step) * step;
		bool has_room =
		    !json_has(input->options, "max") || now + change < json_number(input->options, "max");
		json *value = settable(input, json_object_new_double(has_room ? now + change : now - change));
		if (!value)
			continue;
		all = settings_with_value(all, NULL, input->name, value);
		settings_add(&parts, settings_with_value(varying->base.settings, NULL, input->name, value),
		             NULL);
	}
	all.parts = parts.count > 1 ? parts : (struct settings_list){0};
	all.counts_whole = true;
	varying_add(varying, all, NULL);
}

static bool
is_loader(const char *type, const json *values)
{
	JSON_EACH_KEY (input, value, values)
		if (file_kind_of(json_as_string(value)) == FILE_MODEL)
			return true;
	return contains(text_lower(type), "load");
}

/* A loader's choice, such as a precision, shows only where the model is used. */
static void
vary_feeder(struct varying *varying, const char *type, const json *values, const json *uses)
{
	struct inputs inputs = schema_inputs(json_get(varying->generator->object_info, type));
	const json *own = prompt_inputs(varying->base.prompt, varying->base.id);

	for (const struct input *input = inputs.items; input < inputs.items + inputs.count; input++) {
		const json *use = json_has(own, input->name) ? NULL : json_get(uses, input->name);
		if (generator_has_fixed(varying->generator, type, input) ||
		    !(is_loader(type, values) || json_count(json_get(use, "values"))))
			continue;
		if (same(input->widget, "BOOLEAN"))
			vary_value(varying, type, input,
			           json_object_new_boolean(!json_flag(values, input->name)));
		vary_choice(varying, type, input, json_get(use, "values"));
	}
	free(inputs.items);
}

void
vary_feeders(struct varying *varying, const json *uses)
{
	JSON_EACH_KEY (id, feeder, varying->base.prompt) {
		const char *type = copy_string(json_string(feeder, "class_type"));
		if (!same(id, varying->base.id) && json_includes(varying->generator->nodes, type))
			vary_feeder(varying, type, json_get(feeder, "inputs"), uses);
	}
}
