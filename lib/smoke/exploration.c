#include "smoke/exploration.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "smoke/awkward_inputs.h"
#include "smoke/law_cases.h"
#include "smoke/shared_cases.h"
#include "smoke/variations.h"

#define MOST_SETTINGS 3
#define PAIRED_LEADS 3

/* Counts, since seconds would give each machine other cases. */
static const struct allowance {
	size_t further_cases; /* that build on a variation */
	double idle_choices;  /* of one list in a row, which reach no new line */
	size_t combined_cases;
} cheap = {120, 8, 10}, costly = {6, 3, 0};

/* A case that reached new lines. */
struct lead {
	struct case_settings settings;
	size_t gain;
	bool is_paired;
};

struct exploration {
	struct generator generator;
	const char *node, *first_id;
	struct case_settings first;
	bool first_has_mask, first_has_latent;
	struct allowance left;
	struct settings_list due;
	size_t next;
	json *reached, *paths; /* as keys: "file:line", and a digest of all lines of a case */
	json *idle_choices;    /* by input */
	unsigned awkwardness;  /* that the node has taken */
	struct buf leads;
	size_t pairings;
};

static void
add_all(struct exploration *exploration, struct settings_list list)
{
	for (size_t i = 0; i < list.count; i++)
		settings_add(&exploration->due, list.items[i], NULL);
	free(list.items);
}

/* Returns those that no earlier case reached, as keys. */
static json *
note_lines(struct exploration *exploration, const json *lines)
{
	json *gained = json_new_object();

	JSON_EACH_KEY (file, numbers, lines) {
		JSON_EACH (number, numbers) {
			char *place = strf("%s:%d", file, json_object_get_int(number));
			if (!json_has(exploration->reached, place)) {
				json_set(exploration->reached, place, NULL);
				json_set(gained, place, NULL);
			}
			free(place);
		}
	}
	return gained;
}

/* Of a path. A switch that only skips lines reaches none that are new. */
static char *
digest_of(json *lines)
{
	char *text = json_text(lines), *digest = text_digest(text, strlen(text));

	free(text);
	return digest;
}

struct exploration *
exploration_open(const struct generator *generator, struct case_settings passed,
                 const struct case_record *first, bool is_costly)
{
	struct exploration *exploration = allocate(sizeof(*exploration));

	/* There are many to try, and most of their cost is the sampling. */
	passed.is_abridged = true;
	passed.steps = ABRIDGED_STEPS;
	struct varying varying = varying_open(generator, copy_string(first->node), passed);
	*exploration = (struct exploration){*generator,
	                                    varying.node,
	                                    first->id,
	                                    passed,
	                                    varying.base.has_mask,
	                                    varying.base.has_latent,
	                                    is_costly ? costly : cheap,
	                                    .reached = json_new_object(),
	                                    .paths = json_new_object(),
	                                    .idle_choices = json_new_object()};
	json_free(note_lines(exploration, first->lines));
	json_set(exploration->paths, digest_of(first->lines), NULL);
	law_cases_after_first(&varying, first);
	awkward_add(&varying, AWKWARD_BATCH);
	awkward_add(&varying, AWKWARD_SIZE | (is_costly ? AWKWARD_ALPHA : 0));
	awkward_add(&varying, is_costly ? 0 : AWKWARD_ALPHA);
	awkward_add(&varying, is_costly ? 0 : AWKWARD_PRECISION);
	awkward_add_context(&varying);
	awkward_add_masks(&varying);
	awkward_add_video_latent(&varying);
	vary_inputs(&varying, first->uses, false);
	share_cases(&varying, (size_t)exploration->left.idle_choices);
	vary_all_amounts(&varying);
	vary_feeders(&varying, first->uses);
	law_cases_at_end(&varying, first, is_costly);
	add_all(exploration, varying_close(&varying));
	return exploration;
}

void
exploration_add_script(struct exploration *exploration, json *values)
{
	struct case_settings settings = exploration->first;

	settings.values = values;
	if (json_count(values))
		settings_add(&exploration->due, settings, "with the values that the pack's script sends");
}

static size_t
count_settings(struct case_settings settings)
{
	return json_count(settings.values) + json_count(settings.toggled) +
	       json_count(settings.loader_values);
}

static bool
is_first_but_for_values(const struct exploration *exploration, struct case_settings settings)
{
	return !awkwardness_of(settings, exploration->first) && !settings.mask && !settings.mask_frames &&
	       same(settings.family, exploration->first.family);
}

static void
add_further(struct exploration *exploration, struct settings_list list)
{
	for (size_t i = 0; i < list.count; i++)
		list.items[i].is_further = true;
	add_all(exploration, list);
}

#define LEAD_EACH(lead, exploration)                                                                         \
	for (struct lead *lead = (struct lead *)(exploration)->leads.data;                                   \
	     lead && (char *)lead < (exploration)->leads.data + (exploration)->leads.length; lead++)

/* The value that reached most is a mode, in which each other lead may take lines of its own. */
static void
add_pairs(struct exploration *exploration)
{
	struct lead *mode = NULL;
	struct settings_list pairs = {0};

	LEAD_EACH (lead, exploration)
		if (!lead->is_paired && json_count(lead->settings.values) == 1 &&
		    count_settings(lead->settings) == 1 &&
		    is_first_but_for_values(exploration, lead->settings) &&
		    (!mode || lead->gain > mode->gain))
			mode = lead;
	if (!mode)
		return;
	mode->is_paired = true;
	const char *input = mode->settings.varied;
	LEAD_EACH (lead, exploration)
		if (!json_has(lead->settings.values, input))
			settings_add(&pairs,
			             settings_with_value(lead->settings, NULL, input,
			                                 json_get(mode->settings.values, input)),
			             NULL);
	add_further(exploration, pairs);
}

static bool
is_left_out(const struct exploration *exploration, const struct case_settings *settings)
{
	return (settings->is_further && !exploration->left.further_cases) ||
	       (settings->is_from_long_list &&
	        json_number(exploration->idle_choices, settings->varied) >= exploration->left.idle_choices);
}

const struct case_settings *
exploration_peek(struct exploration *exploration)
{
	for (;;) {
		const struct case_settings *next = &exploration->due.items[exploration->next];
		if (exploration->next < exploration->due.count && !is_left_out(exploration, next))
			return next;
		if (exploration->next < exploration->due.count)
			exploration->next++;
		else if (exploration->pairings++ < PAIRED_LEADS)
			add_pairs(exploration);
		else
			return NULL;
	}
}

struct case_settings
exploration_next(struct exploration *exploration)
{
	struct case_settings next = *exploration_peek(exploration);

	exploration->next++;
	exploration->left.further_cases -= next.is_further;
	return next;
}

size_t
exploration_left(const struct exploration *exploration)
{
	size_t count = 0;

	for (size_t i = exploration->next; i < exploration->due.count; i++)
		count += !is_left_out(exploration, &exploration->due.items[i]);
	return count;
}

/* Those inputs that the new lines name. */
static json *
uses_in(const json *uses, const json *gained)
{
	json *found = json_new_object();

	JSON_EACH_KEY (input, use, uses)
		JSON_EACH (place, json_get(use, "places"))
			if (json_has(gained, json_as_string(place)))
				json_set(found, input, json_share(use));
	return found;
}

static void
follow_lead(struct exploration *exploration, struct case_settings settings, const json *uses,
            const json *gained)
{
	struct varying varying = varying_open(&exploration->generator, exploration->node, settings);

	buf_add(&exploration->leads, &(struct lead){settings, .gain = json_count(gained)},
	        sizeof(struct lead));
	if (count_settings(settings) < MOST_SETTINGS)
		vary_inputs(&varying, uses_in(uses, gained), true);
	share_cases(&varying, (size_t)exploration->left.idle_choices);
	add_further(exploration, varying_close(&varying));
}

/* What follows from a variation in which the node ran, whatever lines it reached. */
static void
follow_result(struct exploration *exploration, struct case_settings settings,
              const struct case_record *record, bool has_new_path)
{
	struct varying varying = varying_open(&exploration->generator, exploration->node, settings);
	unsigned awkwardness = awkwardness_of(settings, exploration->first);
	bool is_alone = !count_settings(settings) && !settings.mask_frames;
	bool is_single = count_settings(settings) == 1 && is_first_but_for_values(exploration, settings);

	law_cases_after_seed(&varying, record);
	if (is_alone)
		exploration->awkwardness |= awkwardness;
	if (is_alone && awkwardness == AWKWARD_BATCH)
		law_cases_after_batch(&varying, exploration->first_id, record->id);
	if ((is_alone && awkwardness == AWKWARD_BATCH) || (settings.mask == MASK_SOFT && !settings.values))
		law_cases_on_other_device(&varying, record->id);
	if (is_single && varying.base.has_mask && !exploration->first_has_mask)
		awkward_add_masks(&varying);
	if (is_single && varying.base.has_latent && !exploration->first_has_latent)
		awkward_add_video_latent(&varying);
	if (is_single && has_new_path && exploration->left.combined_cases) {
		exploration->left.combined_cases--;
		awkward_add(&varying, exploration->awkwardness & ~(unsigned)AWKWARD_ALPHA);
	}
	add_all(exploration, varying_close(&varying));
}

/* So that a finding names the one input that it takes, and one value hides no other. */
static void
take_apart(struct exploration *exploration, struct case_settings whole, enum case_end end)
{
	for (size_t i = 0; i < whole.parts.count; i++) {
		whole.parts.items[i].is_further = whole.is_further;
		settings_add(&exploration->due, whole.parts.items[i], NULL);
	}
	whole.parts.count = 0;
	if (whole.counts_whole && end == CASE_ACCIDENT)
		settings_add(&exploration->due, whole, NULL);
}

static void
count_idle_choice(struct exploration *exploration, const struct case_settings *settings, bool is_idle)
{
	if (settings->is_from_long_list)
		json_set_number(exploration->idle_choices, settings->varied,
		                is_idle ? json_number(exploration->idle_choices, settings->varied) + 1 : 0);
	for (size_t i = 0; i < settings->parts.count; i++)
		count_idle_choice(exploration, &settings->parts.items[i], is_idle);
}

bool
exploration_take(struct exploration *exploration, const struct case_graph *graph,
                 const struct case_record *record, enum case_end end)
{
	struct case_settings settings = graph->settings;
	char *path = digest_of(record->lines);
	bool has_new_path = !json_has(exploration->paths, path);

	if (settings.parts.count && (end != CASE_RAN || (has_new_path && !settings.counts_whole))) {
		take_apart(exploration, settings, end);
		return false;
	}
	json *gained = note_lines(exploration, record->lines);
	bool is_base = settings.law <= LAW_DEVICE && !settings.first_frame && !settings.parts.count;
	if (end == CASE_RAN)
		json_set(exploration->paths, path, NULL);
	if (record->lines)
		count_idle_choice(exploration, &settings, !json_count(gained));
	settings.law = LAW_NONE;
	settings.compared = NULL;
	settings.is_from_long_list = settings.is_further = settings.is_untested = settings.counts_whole =
	    false;
	if (is_base && end == CASE_RAN)
		follow_result(exploration, settings, record, has_new_path);
	/* What a node refuses, it may take with another value of an input that it has just looked at. */
	if (is_base && json_count(gained) && (end == CASE_RAN || end == CASE_REFUSED))
		follow_lead(exploration, settings, record->uses, gained);
	json_free(gained);
	return true;
}
