#include "judge/failed_start.h"

#include "base/text.h"
#include "graph/links.h"

/* A U-Net, a larger one, a transformer and one for video. */
#define ALL_FAMILIES 4

/* On the family that a node is for, it gets furthest. */
static int
progress(const struct case_outcome *outcome)
{
	if (outcome->end == CASE_HOOKS_IDLE)
		return 2;
	if (outcome->end != CASE_ACCIDENT)
		return 0;
	return outcome->topic == TOPIC_NETWORK ? 1 : 3;
}

bool
failed_start_yields_to(const struct failed_start *start, const struct case_outcome *outcome)
{
	return progress(outcome) > progress(&start->outcome);
}

static bool
is_alike(const struct case_outcome *one, const struct case_outcome *other)
{
	return one->end == other->end && one->stage == other->stage && one->topic == other->topic &&
	       same(text_or(one->place.file, ""), text_or(other->place.file, "")) &&
	       one->place.line == other->place.line;
}

static bool
got_further(const struct failed_start *start, const struct case_outcome *outcome)
{
	if (outcome->end == CASE_RAN || outcome->end == CASE_UNUSED)
		return true;
	return start->outcome.stage == STAGE_CALL &&
	       (outcome->end == CASE_NEEDS || outcome->end == CASE_UNDECLARED ||
	        outcome->end == CASE_GUARDED);
}

static void
compare(struct failed_start *start, const struct case_outcome *outcome, const struct case_record *record)
{
	if (got_further(start, outcome) && !start->remedy)
		start->remedy = record->avoids_zero                               ? REMEDY_NUMBERS
		                : record->connects_optional && !record->is_larger ? REMEDY_SOCKETS
		                                                                  : REMEDY_OTHER;
	if (record->fills_texts)
		start->depends_on_text |= !same(outcome->words, start->outcome.words);
	else if (record->variation && !start->remedy && outcome->end == CASE_ACCIDENT)
		start->depends_on_inputs |= !is_alike(outcome, &start->outcome);
}

static bool
has_links(const struct case_record *record)
{
	JSON_EACH_KEY (input, value, prompt_inputs(record->prompt, record->node_id))
		if (link_source(value))
			return true;
	return false;
}

void
failed_start_take(struct failed_start *start, const struct case_outcome *outcome,
                  const struct case_record *record)
{
	bool is_new_family = record->family && !same(record->family, start->last_family);

	if (failed_start_yields_to(start, outcome)) {
		*start = (struct failed_start){*outcome, case_record_keep(record),
		                               .families_alike = !is_new_family, start->last_family};
	} else if (start->outcome.end != CASE_RAN) {
		compare(start, outcome, record);
	}
	if (!is_new_family)
		return;
	start->last_family = copy_string(record->family);
	start->families_alike += is_alike(outcome, &start->outcome);
}

/* Whether the stand-in or the latent may be of another family than the node is for. */
static bool
may_be_family(const struct failed_start *start)
{
	const struct case_outcome *outcome = &start->outcome;
	bool is_general = start->families_alike >= ALL_FAMILIES;
	bool is_about_data = outcome->topic == TOPIC_SHAPE || outcome->topic == TOPIC_VALUE;

	if (!start->record.family)
		return start->record.has_latent && is_about_data;
	/* Blank weights have values that no trained ones do. */
	if (outcome->is_not_finite)
		return !is_general;
	if (start->record.family_is_named)
		return false;
	if (outcome->stage == STAGE_SAMPLING)
		return !is_general && is_about_data;
	return !is_general || is_about_data || outcome->topic == TOPIC_KEY;
}

static bool
is_our_doing(const struct failed_start *start)
{
	const struct case_outcome *outcome = &start->outcome;
	const struct case_record *record = &start->record;

	/* Our inputs were too scanty, or of the wrong family. An open socket may be passed on as None. */
	if (start->remedy == REMEDY_OTHER ||
	    (start->remedy && (outcome->is_none || outcome->end == CASE_HOOKS_IDLE)))
		return true;
	if (record->has_made_up_text && (start->depends_on_text || record->fills_texts ||
	                                 (outcome->topic == TOPIC_VALUE && !outcome->is_own_line)))
		return true;
	return (record->has_guess && outcome->topic == TOPIC_TYPE) ||
	       (outcome->topic == TOPIC_NETWORK && (record->family || record->has_latent) &&
	        !record->family_is_named);
}

enum blame
failed_start_blame(const struct failed_start *start)
{
	const struct case_outcome *outcome = &start->outcome;
	const struct case_record *record = &start->record;
	/* Nobody runs a node with nothing connected, or before they have replaced a size of 0. */
	bool is_unfinished =
	    start->remedy == REMEDY_NUMBERS || (start->remedy == REMEDY_SOCKETS && !has_links(record));

	if (outcome->end == CASE_RAN || is_our_doing(start))
		return BLAME_NONE;
	if (outcome->end == CASE_HOOKS_IDLE || (outcome->topic == TOPIC_NETWORK && record->family) ||
	    record->variation || is_unfinished || start->depends_on_inputs || start->lacks_controls ||
	    may_be_family(start))
		return BLAME_WARNING;
	if (outcome->topic == TOPIC_UNBOUND)
		return BLAME_ERROR;
	return outcome->is_doubtful || record->has_made_up_text ? BLAME_WARNING : BLAME_ERROR;
}
