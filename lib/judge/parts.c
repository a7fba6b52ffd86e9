#include "judge/parts.h"

/* A part may leave its outputs for a later one to run. */
static bool
went_wrong(const struct verdict *part, bool is_last)
{
	return !verdict_has_passed(part) && (is_last || part->ending.reason != REASON_BLOCKED);
}

static void
raise_peaks(struct verdict *verdict, const struct verdict *part)
{
	for (const char *const *memory = WORDS("ram", "vram"); *memory; memory++) {
		json *ours = json_get(verdict->resources, *memory),
		     *theirs = json_get(part->resources, *memory);
		if (ours && json_number(theirs, "peak") > json_number(ours, "peak"))
			json_carry(ours, theirs, "peak");
	}
}

void
judge_parts(struct verdict *verdict, const struct verdict *parts, size_t count)
{
	bool is_decided = went_wrong(verdict, false);

	verdict->parts = count ? json_new_array() : NULL;
	for (const struct verdict *part = parts; part < parts + count; part++) {
		json *entry = json_add(verdict->parts, json_new_object());
		json_set_string(entry, "name", part->name);
		json_set_string(entry, "prompt_id", part->prompt_id);
		if (!is_decided)
			verdict->ending = part->ending;
		if (!is_decided && part->ending.error)
			verdict->ending.error = strf("in part %zu, which the workflow queued itself: %s",
			                             json_count(verdict->parts) + 1, part->ending.error);
		is_decided |= went_wrong(part, part + 1 == parts + count);
		json_extend(verdict->outputs, part->outputs);
		json_extend(verdict->nodes, part->nodes);
		json_unite(verdict->findings, part->findings);
		json_unite(verdict->unchecked, part->unchecked);
		json_unite(verdict->needs, part->needs);
		json_unite(verdict->cuts, part->cuts);
		verdict->duration_seconds += part->duration_seconds;
		raise_peaks(verdict, part);
	}
}
