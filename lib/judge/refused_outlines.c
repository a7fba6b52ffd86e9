#include "judge/refused_outlines.h"

#include "base/filename.h"
#include "base/text.h"
#include "graph/links.h"
#include "graph/loaders.h"

static void
note_taken(struct outlines_seen *seen, const struct case_record *record)
{
	JOURNAL_EACH (file, record->facts) {
		if (file->kind != FACT_WEIGHTS || !file->is_exact || !file->name ||
		    !same(file->node, record->node_id))
			continue;
		if (!json_has(seen->taken, file->name))
			json_set(seen->taken, file->name, json_new_object());
		json_set_flag(json_get(seen->taken, file->name), record->node, true);
	}
}

static bool
is_in_shared_folder(const struct case_record *record, const char *name)
{
	JOURNAL_EACH (file, record->facts)
		if (same(file->name, name) && starts_with(file->target, "models/") &&
		    model_kind_in(text_split(file->target, "/").items[1]))
			return true;
	return false;
}

bool
outlines_take_case(struct outlines_seen *seen, const struct case_outcome *outcome,
                   const struct case_record *record)
{
	struct refused_outline **last = &seen->refused;

	if (outcome->end == CASE_RAN)
		note_taken(seen, record);
	/* Once it has taken the file, something else in the case is to blame. */
	if (!outcome->outline || json_has(json_get(seen->taken, outcome->outline), record->node))
		return false;
	while (*last)
		last = &(*last)->next;
	*last = allocate(sizeof(**last));
	**last = (struct refused_outline){*outcome, case_record_keep(record),
	                                  is_in_shared_folder(record, outcome->outline), NULL};
	return true;
}

static bool
has_type(const json *prompt, const char *type)
{
	JSON_EACH_KEY (id, node, prompt)
		if (same(json_string(node, "class_type"), type))
			return true;
	return false;
}

/* How many of the values in the case name a model; 0 unless this one is among them. */
static size_t
picks_beside(const json *prompt, const char *name)
{
	size_t count = 0;
	bool is_picked = false;

	JSON_EACH_KEY (id, node, prompt) {
		JSON_EACH_KEY (input, value, json_get(node, "inputs")) {
			count += file_kind_of(json_as_string(value)) == FILE_MODEL;
			is_picked |= same(file_name_in(json_as_string(value)), name);
		}
	}
	return is_picked ? count : 0;
}

enum blame
outlines_blame(const struct outlines_seen *seen, const struct refused_outline *refused)
{
	const struct case_record *record = &refused->record;
	const json *takers = json_get(seen->taken, refused->outcome.outline);
	size_t picks = picks_beside(record->prompt, refused->outcome.outline);

	if (json_has(takers, record->node))
		return BLAME_NONE;
	if (!picks)
		return record->has_made_up_text ? BLAME_WARNING : BLAME_ERROR;
	JSON_EACH_KEY (type, flag, takers)
		if (!has_type(record->prompt, type))
			return BLAME_NONE;
	JSON_EACH_KEY (name, others, seen->taken)
		if (json_has(others, record->node))
			return refused->is_in_shared_folder ? BLAME_NONE : BLAME_WARNING;
	return picks > 1 || record->has_made_up_text ? BLAME_WARNING : BLAME_ERROR;
}
