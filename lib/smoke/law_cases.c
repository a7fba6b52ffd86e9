#include "smoke/law_cases.h"

#include "base/text.h"
#include "smoke/files.h"
#include "smoke/widget_values.h"

/* 0 and -1 often ask for a random one. */
#define SOME_SEED 4321
#define MOST_OTHER_DEVICES 2

static void
add_law(struct varying *varying, struct case_settings settings, enum law law, const char *const *ids,
        const char *words)
{
	struct list compared = {0};

	list_extend(&compared, ids);
	settings.law = law;
	settings.compared = json_new_strings(&compared);
	settings.skips_sampling |= law != LAW_MODEL && law != LAW_SEED;
	settings_add(&varying->list, settings, words);
}

static bool
is_named(const struct input *input, const char *const *words)
{
	return any_word(contains, text_lower(input->name), words);
}

static const struct input *
seed_of(const struct varying *varying)
{
	INPUT_EACH (input, varying->base)
		if (same(input->widget, "INT") && ends_with(text_lower(input->name), "seed") &&
		    !generator_has_fixed(varying->generator, varying->node, input))
			return input;
	return NULL;
}

void
law_cases_after_first(struct varying *varying, const struct case_record *first)
{
	struct case_settings settings = varying->base.settings;
	const struct input *seed = seed_of(varying);

	if (varying->base.has_patch && varying->base.is_sampled)
		add_law(varying, settings, LAW_MODEL, (const char *[]){NULL},
		        "when its result is sampled with twice, and then the plain model");
	if (seed)
		settings_add(&varying->list,
		             settings_with_value(settings, NULL, seed->name,
		                                 widget_within_range(seed, json_object_new_int(SOME_SEED))),
		             NULL);
	if (smoke_file_of(first))
		add_law(varying, settings, LAW_FILE, WORDS(first->id), "when its file has changed");
	law_cases_on_other_device(varying, first->id);
}

/* It also shows whether two runs of the node can be compared at all. */
void
law_cases_at_end(struct varying *varying, const struct case_record *first, bool is_costly)
{
	struct case_settings settings = varying->base.settings;

	settings.is_abridged = false;
	if (journal_has(first->facts, FACT_CHANGE_CHECKED) || (!is_costly && json_count(first->outputs)))
		add_law(varying, settings, LAW_CACHE, WORDS(first->id), "when it is queued again");
}

void
law_cases_after_seed(struct varying *varying, const struct case_record *record)
{
	const struct input *seed = seed_of(varying);

	if (seed && same(record->varied, seed->name) &&
	    json_object_get_int(varying_value(varying, seed)) == SOME_SEED)
		add_law(varying, varying->base.settings, LAW_SEED, WORDS(record->id), "a second time");
}

/* It picks from a batch, or takes it for the frames of a video, or draws noise for all at once. */
static bool
treats_batch_as_whole(const struct varying *varying)
{
	INPUT_EACH (input, varying->base)
		if (input->widget &&
		    is_named(input, WORDS("index", "indices", "frame", "batch", "seed", "nth", "length")))
			return true;
	return any_word(contains, text_lower(varying->node),
	                WORDS("batch", "frame", "video", "first", "last", "pick", "select", "sequence",
	                      "temporal", "transition", "noise", "grain", "random"));
}

void
law_cases_after_batch(struct varying *varying, const char *first_id, const char *batch_id)
{
	struct case_settings second = varying->base.settings;

	second.frames = second.first_frame = 1;
	second.words = "with a batch of two, and with each of its pictures alone";
	if (varying->base.pictures &&
	    schema_output_type(json_get(varying->base.object_info, varying->node), 0) &&
	    !treats_batch_as_whole(varying))
		add_law(varying, second, LAW_BATCH, WORDS(first_id, batch_id), NULL);
}

static json *
other_ways(const struct varying *varying, const struct input *input)
{
	json *now = varying_value(varying, input), *values = json_new_array();
	bool is_device =
	    is_named(input, WORDS("device", "use_gpu", "use_cpu", "on_gpu", "on_cpu", "force_cpu"));

	if (is_device && same(input->widget, "BOOLEAN"))
		json_add(values, json_object_new_boolean(!json_object_get_boolean(now)));
	JSON_EACH (choice, is_device && same(input->widget, "COMBO") ? input->choices : NULL)
		if (!json_object_equal(choice, now) && json_count(values) < MOST_OTHER_DEVICES)
			json_add(values, json_share(choice));
	if (same(input->widget, "INT") && varying->base.settings.frames > 1 &&
	    is_named(input, WORDS("chunk", "per_batch", "sub_batch")))
		json_add(values, widget_within_range(
		                     input, json_object_new_int(json_object_get_int(now) == 1 ? 2 : 1)));
	return values;
}

/* Each device draws other numbers from a seed. */
void
law_cases_on_other_device(struct varying *varying, const char *id)
{
	INPUT_EACH (input, varying->base) {
		if (seed_of(varying) || varying->base.has_patch ||
		    generator_has_fixed(varying->generator, varying->node, input))
			continue;
		JSON_EACH (value, other_ways(varying, input))
			add_law(varying,
			        settings_with_value(varying->base.settings, NULL, input->name, value),
			        LAW_DEVICE, WORDS(id), NULL);
	}
}
