#include "judge/parts.h"

#include "base/text.h"
#include "run/job.h"
#include "run/verdict.h"

static void
append(json *to, const json *items, bool once)
{
	JSON_EACH (item, items) {
		bool is_new = true;
		JSON_EACH (earlier, once ? to : NULL)
			is_new &= !json_object_equal(earlier, item);
		if (is_new)
			json_add(to, json_share(item));
	}
}

/* A part may leave its outputs for a later one to run. */
static bool
went_wrong(const json *part, bool is_last)
{
	return !verdict_has_passed(part) && (is_last || reason_of(part) != REASON_BLOCKED);
}

static void
adopt_ending(json *verdict, const json *part, size_t number)
{
	struct ending ending = ending_load(part);

	if (ending.error)
		ending.error =
		    strf("in part %zu, which the workflow queued itself: %s", number, ending.error);
	ending_save(verdict, ending);
}

static void
raise_peaks(json *verdict, const json *part)
{
	for (const char *const *memory = WORDS("ram", "vram"); *memory; memory++) {
		json *ours = json_get(json_get(verdict, "resources"), *memory);
		const json *theirs = json_get(json_get(part, "resources"), *memory);
		if (ours && json_number(theirs, "peak") > json_number(ours, "peak"))
			json_carry(ours, theirs, "peak");
	}
}

void
judge_parts(json *verdict, const json *parts)
{
	if (!json_count(parts))
		return;
	json *names = json_set(verdict, "parts", json_new_array());
	bool is_decided = went_wrong(verdict, false);

	JSON_EACH (part, parts) {
		json *entry = json_add(names, json_new_object());
		json_carry(entry, part, "name");
		json_carry(entry, part, "prompt_id");
		if (!is_decided)
			adopt_ending(verdict, part, json_count(names) + 1);
		is_decided |= went_wrong(part, json_count(names) == json_count(parts));
		append(json_get(verdict, "outputs"), json_get(part, "outputs"), false);
		append(json_get(verdict, "nodes"), json_get(part, "nodes"), false);
		for (const char *const *list = WORDS("findings", "unchecked", "needs", "cuts"); *list; list++)
			append(json_get(verdict, *list), json_get(part, *list), true);
		json_set_number(verdict, "duration_seconds",
		                json_number(verdict, "duration_seconds") +
		                    json_number(part, "duration_seconds"));
		raise_peaks(verdict, part);
	}
}
