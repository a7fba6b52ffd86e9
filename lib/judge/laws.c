#include "judge/laws.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "graph/links.h"
#include "judge/summaries.h"

/* The samplings of a case of LAW_MODEL. */
enum {
	PATCHED,
	PATCHED_AGAIN,
	UNPATCHED,
};

static const char *
change_check_of(const struct case_record *record)
{
	return journal_first(record->facts, FACT_CHANGE_CHECKED).what;
}

void
sound_cases_add(struct sound_case **cases, const struct case_record *record)
{
	struct sound_case *added = allocate(sizeof(*added));

	*added = (struct sound_case){
	    .change_check = change_check_of(record) ? copy_string(change_check_of(record)) : NULL,
	    .missed = json_share(journal_first(record->facts, FACT_MISSED).data),
	    .next = *cases};
	if (record->samplings || record->law == LAW_MODEL) {
		added->record = case_record_keep(record);
	} else {
		struct case_line line = {LINE_CASE, .smoke_case = *record};
		line.smoke_case.facts = (struct journal){0};
		line.smoke_case.lines = NULL;
		added->record.id = copy_string(record->id);
		added->text = case_line_text(&line);
	}
	added->is_patch_at_work = journal_has(record->facts, FACT_HOOK_CALLED) ||
	                          json_flag(json_at(record->outputs, 0), "is_passed_on");
	added->record.lines = record->samplings ? json_share(record->lines) : NULL;
	*cases = added;
}

static const struct sound_case *
find_compared(struct sound_case *cases, const struct case_record *record, size_t index)
{
	const char *id = json_as_string(json_at(record->compared, index));

	while (cases && !same(cases->record.id, id))
		cases = cases->next;
	if (!cases || !cases->text)
		return cases;
	struct case_reader reader = {.text = {.data = cases->text, .length = strlen(cases->text)}};
	struct case_line line = {0};
	if (!case_file_next(&reader, &line))
		return NULL;
	cases->record = line.smoke_case;
	free(cases->text);
	cases->text = NULL;
	return cases;
}

/* Both graphs side by side, under new ids for the second. */
static json *
joined(const struct case_record *first, const struct case_record *second)
{
	json *prompt = json_copy(first->prompt);
	size_t offset = json_count(prompt);

	JSON_EACH_KEY (id, node, second->prompt) {
		json *copy = json_new_with("class_type", json_string(node, "class_type"));
		json *inputs = json_set(copy, "inputs", json_new_object());
		JSON_EACH_KEY (name, value, json_get(node, "inputs"))
			json_set(inputs, name,
			         link_source(value)
			             ? link_new(strf("%zu", offset + strtoul(link_source(value), NULL, 10)),
			                        link_slot(value))
			             : json_share(value));
		json_set(prompt, strf("%zu", offset + strtoul(id, NULL, 10)), copy);
	}
	return prompt;
}

/* What a batch of two gave in one output, against what each of its pictures gave. */
static const char *
batch_fault(const json *first, const json *second, const json *both, bool has_only_first)
{
	if (!first || !second || !both || !summaries_differ(first, second, TOLERANCE_ALIKE))
		return NULL;
	if (has_only_first)
		return strf("dropped the second picture of a batch: it gave %s, as for the first alone",
		            summary_describe(both));
	json *halves[] = {summary_half(both, 0), summary_half(both, 1)};
	const json *alone[] = {first, second};
	bool is_comparable = halves[0] && halves[1] && summaries_share_shape(halves[0], first) &&
	                     summaries_share_shape(first, second);
	bool is_reversed = !summaries_differ(halves[0], second, TOLERANCE_ALIKE);
	for (size_t i = 0; is_comparable && !is_reversed && i < COUNT(halves); i++)
		if (summaries_differ(halves[i], alone[i], TOLERANCE_ALIKE))
			return strf("gave for the %s picture of a batch a result that differs by about %.2g "
			            "from the one for it alone",
			            i ? "second" : "first", summaries_distance(halves[i], alone[i]));
	return NULL;
}

static struct breach
judge_batch(const struct case_record *first, const struct case_record *second, const struct case_record *both)
{
	bool has_only_first = !summaries_differ(first->outputs, both->outputs, TOLERANCE_EXACT);

	for (size_t slot = 0; slot < json_count(both->outputs); slot++) {
		const char *words = batch_fault(summary_tensor(json_at(first->outputs, slot)),
		                                summary_tensor(json_at(second->outputs, slot)),
		                                summary_tensor(json_at(both->outputs, slot)), has_only_first);
		if (words)
			return (struct breach){"batch-differs", words, joined(both, second)};
	}
	return (struct breach){0};
}

/* A text or a number beside them often tells the device or the time. */
static json *
tensors_among(const json *outputs)
{
	json *tensors = json_new_array();

	JSON_EACH (output, outputs)
		if (summary_tensor(output))
			json_add(tensors, json_share(output));
	return tensors;
}

static struct breach
judge_device(const struct case_record *before, const struct case_record *record)
{
	const char *words = summaries_difference(tensors_among(before->outputs),
	                                         tensors_among(record->outputs), TOLERANCE_ALIKE);
	json *value = json_get(prompt_inputs(before->prompt, before->node_id), text_or(record->varied, ""));

	if (!words)
		return (struct breach){0};
	return (struct breach){"paths-differ",
	                       strf("gave another result than with %s: %s", json_text(value), words),
	                       joined(before, record)};
}

static struct breach
judge_model(const struct case_record *reference, const struct case_record *record)
{
	const json *first = json_at(record->samplings, PATCHED),
	           *second = json_at(record->samplings, PATCHED_AGAIN);
	const json *before = json_at(reference->samplings, 0), *after = json_at(record->samplings, UNPATCHED);

	if (before && after && summaries_differ(before, after, TOLERANCE_EXACT))
		return (struct breach){"model-edited",
		                       strf("changed the model that went in, whose layers and options its "
		                            "clone shares: without the node, that samples %s",
		                            summaries_both_sides(before, after)),
		                       record->prompt};
	if (first && second && summaries_differ(first, second, TOLERANCE_EXACT))
		return (struct breach){
		    "state-kept",
		    strf("keeps state from one sampling to the next: with one seed, its result samples %s",
		         summaries_both_sides(first, second)),
		    record->prompt};
	return (struct breach){0};
}

static struct breach
judge_seed(const struct case_record *before, const struct case_record *record)
{
	const json *tensors = tensors_among(before->outputs);
	const char *of_outputs =
	    json_count(tensors)
	        ? summaries_difference(tensors, tensors_among(record->outputs), TOLERANCE_EXACT)
	        : summaries_difference(before->outputs, record->outputs, TOLERANCE_EXACT);
	const char *words =
	    text_or(of_outputs, summaries_difference(before->samplings, record->samplings, TOLERANCE_EXACT));

	if (!words || summaries_differ(before->inputs, record->inputs, TOLERANCE_EXACT))
		return (struct breach){0};
	return (struct breach){"seed-ignored",
	                       strf("gave two results for the same inputs and seed: %s", words),
	                       joined(before, record)};
}

/* A node that shows something, or hands its input on, may be meant to run each time. */
static struct breach
judge_cache(const struct sound_case *before, const struct case_record *record)
{
	const char *now = change_check_of(record);
	bool makes_something = false;

	JSON_EACH (output, record->outputs)
		makes_something |= !json_flag(output, "is_passed_on");
	if (!now || !before->change_check || (same(now, before->change_check) && !same(now, "nan")) ||
	    record->is_output_node || !makes_something ||
	    summaries_differ(before->record.outputs, record->outputs, TOLERANCE_EXACT))
		return (struct breach){0};
	return (struct breach){"defeats-cache",
	                       strf("runs again each time, with all that follows it, and gives the same "
	                            "result: its IS_CHANGED %s",
	                            same(now, "nan") ? "returns NaN" : "returns another value"),
	                       record->prompt};
}

static struct breach
judge_file(const struct case_record *before, const struct case_record *record)
{
	const char *words = summaries_difference(before->outputs, record->outputs, TOLERANCE_EXACT);

	if (!record->was_cached || !words)
		return (struct breach){0};
	return (struct breach){"stale-cache",
	                       strf("was not run again, so ComfyUI kept its old result; give it an "
	                            "IS_CHANGED. The two files give %s",
	                            words),
	                       record->prompt};
}

struct breach
law_suspicion(struct sound_case *cases, const struct case_record *record)
{
	const struct sound_case *first = find_compared(cases, record, 0),
	                        *second = find_compared(cases, record, 1);

	if (record->law == LAW_FREED && record->keeps_model)
		return (struct breach){"model-kept",
		                       "still holds a model after ComfyUI has emptied its cache and unloaded "
		                       "it, so its memory is not freed",
		                       record->prompt};
	switch (first ? record->law : LAW_NONE) {
	case LAW_BATCH:
		return second ? judge_batch(&first->record, record, &second->record) : (struct breach){0};
	case LAW_DEVICE:
		return judge_device(&first->record, record);
	case LAW_MODEL:
		return judge_model(&first->record, record);
	case LAW_SEED:
		return judge_seed(&first->record, record);
	case LAW_CACHE:
		return judge_cache(first, record);
	case LAW_FILE:
		return judge_file(&first->record, record);
	default:
		return (struct breach){0};
	}
}

/* A node that is meant to be random breaks no law but that of the seed. */
struct breach
law_breach(struct sound_case *cases, const struct case_record *record)
{
	bool counts = record->on_empty_cache && record->is_unsteady == (record->law == LAW_SEED);

	return counts ? law_suspicion(cases, record) : (struct breach){0};
}

/* Other patches only save time or memory. */
static bool
has_strength(const struct case_record *record)
{
	JSON_EACH_KEY (name, value, prompt_inputs(record->prompt, record->node_id))
		if (json_is_number(value) && json_object_get_double(value) != 0 &&
		    any_word(ends_with, text_lower(name),
		             WORDS("strength", "scale", "amount", "weight", "multiplier")))
			return true;
	return false;
}

static bool
has_reached(const struct sound_case *cases, const char *node, const char *file, json *line)
{
	for (; cases; cases = cases->next)
		JSON_EACH (reached,
		           same(cases->record.node, node) ? json_get(cases->record.lines, file) : NULL)
			if (json_object_equal(reached, line))
				return true;
	return false;
}

/* A patch may wait for what our sampling lacks, such as a reference picture. Part of its code then never
 * runs. */
static bool
has_done_all(const struct sound_case *cases, const struct sound_case *law)
{
	JSON_EACH_KEY (file, lines, law->missed)
		JSON_EACH (line, lines)
			if (!has_reached(cases, law->record.node, file, line))
				return false;
	return law->missed && law->is_patch_at_work;
}

/* The first case and the variations sample in different steps. */
const struct case_record *
law_idle_patch(struct sound_case *cases, const char *node)
{
	const struct sound_case *law = cases;
	bool has_first = false;

	while (law && !(law->record.law == LAW_MODEL && same(law->record.node, node)))
		law = law->next;
	for (const struct sound_case *each = cases; law && each; each = each->next) {
		const struct case_record *record = &each->record;
		if (!same(record->node, node) || record->role == CASE_CONTROL ||
		    !json_count(record->samplings))
			continue;
		const struct sound_case *unpatched =
		    find_compared(cases, &law->record, record->role != CASE_VARIATION);
		if (!unpatched || summaries_differ(json_at(unpatched->record.samplings, 0),
		                                   json_at(record->samplings, PATCHED), 0))
			return NULL;
		has_first |= record->role != CASE_VARIATION;
	}
	return has_first && has_strength(&law->record) && has_done_all(cases, law) ? &law->record : NULL;
}
