#include "judge/draft.h"

#include "base/text.h"
#include "judge/node_states.h"

json *
trial_outputs(const struct trial *trial)
{
	return json_at(json_get(trial->evidence->history, "prompt"), 4);
}

const char *
trial_type(const struct trial *trial, const char *id)
{
	const char *type = evidence_node_type(trial->evidence, id);

	return type ? type : json_string(json_get(trial->course, id), "type");
}

static bool
is_made_output(const struct trial *trial, const json *node)
{
	return json_string(node, "parent") &&
	       json_includes(trial->evidence->output_classes, json_string(node, "type"));
}

struct list
trial_final_outputs(const struct trial *trial)
{
	struct list all = json_strings(trial_outputs(trial)), makers = {0}, final = {0};

	JSON_EACH_KEY (id, node, trial->course) {
		if (!is_made_output(trial, node))
			continue;
		list_add(&all, id);
		list_add(&makers, json_string(node, "parent"));
	}
	LIST_EACH (id, all)
		if (!list_has(&makers, id) || json_has(json_get(trial->evidence->history, "outputs"), id))
			list_add(&final, id);
	return final;
}

struct list
trial_blocked_outputs(const struct trial *trial)
{
	struct list outputs = trial_final_outputs(trial), found = {0};

	LIST_EACH (id, outputs)
		if (course_was_blocked(json_get(trial->course, id)))
			list_add(&found, id);
	return found;
}

char *
trial_label(const struct trial *trial, const char *id)
{
	const char *type = trial_type(trial, id);

	return strf("%s (node %s)", type ? type : "a node", id);
}
