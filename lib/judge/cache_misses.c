#include "judge/cache_misses.h"

#include "graph/links.h"
#include "judge/node_states.h"

/* A set of nodes, as graph/links.h has them. */
static json *
ran_again(const struct evidence *again)
{
	const json *cached = json_get(evidence_first_event(again, "execution_cached"), "nodes");
	struct node_states states = node_states_final(again);
	json *owners = json_new_object();

	STATE_EACH (node, states)
		if (node->phase == NODE_RAN && !json_includes(cached, node->owner))
			json_set_flag(owners, node->owner, true);
	return owners;
}

/* A node is fed through those that did not run, too: its key in the cache covers all that lies upstream. */
struct list
cache_miss_origins(const struct evidence *again)
{
	const json *suspects = ran_again(again), *fed = prompt_downstream(again->graph, suspects);
	struct list culprits = {0};

	JSON_EACH_KEY (id, flag, suspects) {
		bool is_fed = false;
		JSON_EACH_KEY (name, input, prompt_inputs(again->graph, id))
			is_fed |= json_has(fed, link_source(input));
		if (!is_fed)
			list_add(&culprits, id);
	}
	return culprits;
}
