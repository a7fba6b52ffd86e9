#include "plan/duplicates.h"

#include "base/file.h"
#include "base/text.h"
#include "graph/graph_digest.h"
#include "plan/expectation.h"
#include "plan/pattern.h"
#include "plan/search.h"

/* Whether a table of the config applies to the workflow, and would not to its original in its place. */
static bool
has_own_table(const json *tables, const struct workflow *workflow, const struct workflow *original)
{
	JSON_EACH_KEY (key, table, tables)
		if (same(key, workflow->name) ||
		    (pattern_covers(key, workflow->path) && !pattern_covers(key, original->path)))
			return true;
	return false;
}

static bool
repeats(const struct request *request, const struct workflow *workflow, const struct workflow *original)
{
	const struct config *config = request->config;

	/* To exclude a workflow is to exclude its picture too. */
	if (workflow->is_named || (!search_is_picture(workflow->path) && workflow->lanes != original->lanes))
		return false;
	return !has_own_table(config->expectations, workflow, original) &&
	       !has_own_table(config->lint_workflows, workflow, original) &&
	       !is_folder(expectations_references(request->pack, workflow->name));
}

size_t
duplicates_leave_out(const struct request *request, struct workflow *workflows, size_t count, json *left_out)
{
	const char **digests = allocate((count + 1) * sizeof(*digests));
	size_t kept = 0;

	for (size_t i = 0; i < count; i++) {
		struct workflow workflow = workflows[i];
		const struct workflow *original = NULL;
		digests[kept] = graph_digest(&workflow.file);
		for (size_t j = 0; j < kept && !original; j++)
			if (same(digests[j], digests[kept]) && repeats(request, &workflow, &workflows[j]))
				original = &workflows[j];
		if (!original) {
			workflows[kept++] = workflow;
			continue;
		}
		json *entry = json_add(left_out, json_new_with("file", workflow.path));
		json_set_string(entry, "reason", "duplicate");
		json_set_string(entry, "same_as", original->path);
	}
	return kept;
}
