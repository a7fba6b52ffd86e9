#include "smoke/node_families.h"

#include <stdlib.h>

#include "base/text.h"
#include "graph/editor_file.h"
#include "graph/schema.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "server/witness_query.h"
#include "smoke/settings.h"
#include "supply/family.h"

static void
note_use(json *uses, const char *type, const char *family)
{
	if (type)
		json_set_string(uses, type,
		                !json_has(uses, type) || same(json_string(uses, type), family) ? family
		                                                                               : NULL);
}

/* By type. A node that serves several families has none. */
static const json *
families_in_examples(void)
{
	static json *uses;

	if (uses)
		return uses;
	uses = json_new_object();
	WORKFLOW_EACH (workflow, plan()) {
		json *file = json_load(job_path(workflow->name, "workflow.json"));
		bool is_saved = workflow->format == WORKFLOW_EDITOR;
		struct family_guess guess =
		    family_of_workflow(is_saved ? NULL : file, is_saved ? file : NULL);
		if (!guess.is_named || guess.unknown)
			continue;
		JSON_EACH (node, is_saved ? editor_active_nodes(file) : NULL)
			note_use(uses, json_string(node, "type"), guess.name);
		JSON_EACH_KEY (id, node, is_saved ? NULL : file)
			note_use(uses, json_string(node, "class_type"), guess.name);
	}
	return uses;
}

const char *
family_by_reading(const json *reading)
{
	const json *having = json_get(reading, "families");
	const char *best = plain_settings.family;

	JSON_EACH_KEY (family, row, families())
		if (json_count(json_get(having, family)) > json_count(json_get(having, best)))
			best = family;
	return same(best, plain_settings.family) ? NULL : best;
}

static bool
takes(const json *schema, const char *const *types)
{
	struct inputs inputs = schema_inputs(schema);
	bool found = false;

	for (size_t i = 0; i < inputs.count; i++)
		found |= any_word(same, inputs.items[i].type, types);
	free(inputs.items);
	return found;
}

struct family_guess
node_family(const json *object_info, const char *node)
{
	struct family_guess guess = family_of_node(object_info, node);
	const json *schema = json_get(object_info, node);

	if (guess.name || guess.unknown || !takes(schema, WORDS("MODEL", "CLIP", "VAE", "CONDITIONING")))
		return guess;
	guess.name = json_string(families_in_examples(), node);
	if (!guess.name && takes(schema, WORDS("MODEL")))
		guess.name = family_by_reading(
		    witness_query("/ct/reading", json_text(json_new_string(node)),
		                  (struct patience){plan()->timeout, "[test.workflows] timeout"}));
	return guess;
}
