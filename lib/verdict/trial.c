#include "verdict/trial.h"

#include "base/text.h"
#include "verdict/course.h"

json *
trial_outputs(const struct trial *trial)
{
	return json_at(json_get(trial->evidence->history, "prompt"), 4);
}

struct list
trial_blocked_outputs(const struct trial *trial)
{
	struct list outputs = json_strings(trial_outputs(trial)), found = {0};

	LIST_EACH (id, outputs)
		if (course_was_blocked(json_get(trial->course, id)))
			list_add(&found, id);
	return found;
}

char *
trial_label(const struct trial *trial, const char *id)
{
	const char *type = evidence_node_type(trial->evidence, id);

	if (!type)
		type = json_string_or(json_get(trial->course, id), "type", "a node");
	return strf("%s (node %s)", type, id);
}
