#include "judge/case_changes.h"

#include "base/file.h"
#include "base/text.h"
#include "graph/links.h"
#include "judge/case.h"
#include "judge/summaries.h"

/* A slower machine may explain less. */
#define NOTABLE_SLOWDOWN 5

struct judged_cases
judged_cases_load(const char *path)
{
	struct judged_cases cases = {.places = json_new_object()};
	struct case_reader reader = {0};
	struct pack_record pack = {.name = ""};

	file_read(path, CASE_FILE_MAX_BYTES, &reader.text);
	for (struct case_line line = {0}; case_file_next(&reader, &line);) {
		if (line.kind == LINE_PACK) {
			json_share(line.document);
			pack = line.pack;
		}
		if (line.kind != LINE_CASE || line.smoke_case.role >= CASE_REPLAY)
			continue;
		cases.items = reallocate(cases.items, (cases.count + 1) * sizeof(*cases.items));
		json_set_number(cases.places, line.smoke_case.id, (double)cases.count);
		struct judged_case *added = &cases.items[cases.count++];
		*added = (struct judged_case){case_record_keep(&line.smoke_case),
		                              .outcome = judge_case(&line.smoke_case, &pack)};
		JOURNAL_EACH (fact, line.smoke_case.facts)
			added->without_hub |= fact->without_hub;
	}
	buf_free(&reader.text);
	return cases;
}

const struct judged_case *
judged_cases_find(const struct judged_cases *cases, const char *id)
{
	return id && json_has(cases->places, id) ? &cases->items[(size_t)json_number(cases->places, id)]
	                                         : NULL;
}

/* A hook that no sampling called, or a result that is meant for other nodes, is still a return. */
static bool
has_returned(const struct judged_case *each)
{
	return each->outcome.end <= CASE_HOOKS_IDLE;
}

static const char *
difference_of(const struct judged_case *a, const struct judged_case *b, double tolerance)
{
	const char *sampled = summaries_difference(a->record.samplings, b->record.samplings, tolerance);

	return text_or(summaries_difference(a->record.outputs, b->record.outputs, tolerance),
	               sampled ? strf("with it, a stand-in samples %s", sampled) : NULL);
}

/* A case that repeats another's prompt says whether the node is steady. */
static void
note_unsteady(json *unsteady, const struct judged_cases *cases)
{
	ITEM_EACH (struct judged_case, again, *cases) {
		const struct case_record *record = &again->record;
		bool repeats = record->law == LAW_CACHE || record->law == LAW_SEED;
		const struct judged_case *first = judged_cases_find(
		    cases, repeats ? json_as_string(json_at(record->compared, 0)) : record->control_of);
		if (first && (repeats || json_object_equal(first->record.prompt, record->prompt)) &&
		    (has_returned(first) != has_returned(again) ||
		     difference_of(first, again, TOLERANCE_EXACT)))
			json_set(unsteady, record->node, NULL);
	}
}

/* A node may fail now and then, and so may have been lucky before. */
static bool
has_run_on_second_try(const struct judged_cases *cases, const struct case_record *record)
{
	ITEM_EACH (struct judged_case, again, *cases)
		if (same(again->record.control_of, record->id) && has_returned(again) &&
		    json_object_equal(again->record.prompt, record->prompt))
			return true;
	return false;
}

static bool
is_regression(const struct judged_case *old, const struct judged_case *new)
{
	enum case_end end = new->outcome.end;

	if (end == CASE_OVER_LIMIT)
		return old->record.seconds * NOTABLE_SLOWDOWN < new->record.allowed_seconds;
	return !has_returned(new) && end != CASE_CACHED && end != CASE_UNFED && end != CASE_UNFIT;
}

/* Its input may be of a kind that has no summary. */
static bool
is_fed_by(const struct case_record *record, const json *nodes)
{
	JSON_EACH_KEY (id, flag, prompt_upstream_of(record->prompt, record->node_id))
		if (!same(id, record->node_id) &&
		    json_has(nodes, text_or(prompt_type(record->prompt, id), "")))
			return true;
	return false;
}

static bool
is_told(const struct case_changes *changes, struct case_change change)
{
	struct place place = change.new->outcome.place;

	ITEM_EACH (struct case_change, told, *changes)
		if (same(told->new->record.node, change.new->record.node) &&
		    told->is_regression == change.is_regression &&
		    (!change.is_regression || (told->new->outcome.place.line ==
		                               place.line &&same(text_or(told->new->outcome.place.file, ""),
		                                                 text_or(place.file, "")))))
			return true;
	return false;
}

static struct case_change
change_of(const struct judged_cases *old_cases, const struct judged_case *new, double tolerance)
{
	const struct judged_case *old = judged_cases_find(old_cases, new->record.id);

	if (!old || !has_returned(old) || new->record.role == CASE_CONTROL ||
	    old->without_hub != new->without_hub)
		return (struct case_change){0};
	if (is_regression(old, new))
		return (struct case_change){old, new, .is_regression = true};
	const char *difference = has_returned(new) ? difference_of(old, new, tolerance) : NULL;
	bool has_same_inputs = !summaries_differ(old->record.inputs, new->record.inputs, tolerance);
	return difference && has_same_inputs ? (struct case_change){old, new, .difference = difference}
	                                     : (struct case_change){0};
}

struct case_changes
case_changes_between(const struct judged_cases *old, const struct judged_cases *new, double tolerance)
{
	struct case_changes changes = {.changed = json_new_object(), .unsteady = json_new_object()};

	note_unsteady(changes.unsteady, old);
	note_unsteady(changes.unsteady, new);
	ITEM_EACH (struct judged_case, each, *new)
		if (change_of(old, each, tolerance).difference && is_fed_by(&each->record, changes.unsteady))
			json_set(changes.unsteady, each->record.node, NULL);
	ITEM_EACH (struct judged_case, each, *new)
		if (change_of(old, each, tolerance).difference &&
		    !json_has(changes.unsteady, each->record.node))
			json_set(changes.changed, each->record.node, NULL);
	ITEM_EACH (struct judged_case, each, *new) {
		struct case_change change = change_of(old, each, tolerance);
		const struct case_record *record = &each->record;
		bool is_doubtful =
		    json_has(changes.unsteady, record->node) || is_fed_by(record, changes.changed);
		if (!change.new || (change.difference && is_doubtful) || is_told(&changes, change) ||
		    (change.is_regression && has_run_on_second_try(new, record)))
			continue;
		changes.items = reallocate(changes.items, (changes.count + 1) * sizeof(change));
		changes.items[changes.count++] = change;
	}
	return changes;
}
