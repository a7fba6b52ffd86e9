#include "judge/draft.h"

#include "base/text.h"
#include "graph/links.h"
#include "graph/node_id.h"

json *
verdict_draft_outputs(const struct verdict_draft *draft)
{
	return json_at(json_get(draft->evidence->history, "prompt"), 4);
}

const char *
verdict_draft_type(const struct verdict_draft *draft, const char *id)
{
	return text_or(prompt_type(draft->evidence->graph, id),
	               node_state_of(draft->states, node_id_short(id))->type);
}

struct list
verdict_draft_final_outputs(const struct verdict_draft *draft)
{
	struct list all = json_strings(verdict_draft_outputs(draft)), parents = {0}, final = {0};
	struct list with_results = {0};

	STATE_EACH (node, draft->states) {
		if (!node->parent || !json_includes(draft->evidence->output_classes, node->type))
			continue;
		list_add(&all, node->id);
		list_add(&parents, node->parent);
	}
	JSON_EACH_KEY (id, result, json_get(draft->evidence->history, "outputs"))
		list_add(&with_results, node_id_short(id));
	LIST_EACH (id, all)
		if (!list_has(&parents, id) || list_has(&with_results, id))
			list_add(&final, id);
	return final;
}

struct list
verdict_draft_blocked_outputs(const struct verdict_draft *draft)
{
	struct list outputs = verdict_draft_final_outputs(draft), found = {0};

	LIST_EACH (id, outputs)
		if (node_was_blocked(node_state_of(draft->states, id)))
			list_add(&found, id);
	return found;
}

struct cause
verdict_draft_cause(const struct verdict_draft *draft, const json *failure)
{
	const struct evidence *evidence = draft->evidence;
	const char *id = json_string(failure, "node_id");
	const json *chain = NULL;

	JOURNAL_EACH (fact, evidence->witness)
		if (fact->kind == FACT_RAISED && same(fact->owner, id) && !chain)
			chain = fact->chain;
	return cause_of(chain, (struct circumstances){
	                           evidence->pack, evidence->has_gpu,
	                           json_includes(evidence->pack_nodes, json_string(failure, "node_type")), id,
	                           evidence->witness});
}

char *
verdict_draft_label(const struct verdict_draft *draft, const char *id)
{
	return strf("%s (node %s)", text_or(verdict_draft_type(draft, id), "a node"), node_id_short(id));
}
