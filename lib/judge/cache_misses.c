#include "judge/cache_misses.h"

#include "base/text.h"
#include "judge/node_states.h"

static struct list
ran_again(const struct evidence *again)
{
	const json *cached = json_get(json_at(evidence_events(again, "execution_cached"), 0), "nodes");
	struct node_states states = node_states_final(again);
	struct list owners = {0};

	STATE_EACH (node, states)
		if (node->phase == NODE_RAN && !json_includes(cached, node->owner) &&
		    !list_has(&owners, node->owner))
			list_add(&owners, node->owner);
	return owners;
}

/* Through nodes that did not run, too: a node's key in the cache covers all that lies upstream. */
static bool
is_fed_by(const json *graph, const char *id, const struct list *suspects)
{
	struct list upstream = {0};

	list_add(&upstream, id);
	for (size_t i = 0; i < upstream.count; i++)
		JSON_EACH_KEY (name, input, json_get(json_get(graph, upstream.items[i]), "inputs")) {
			const char *source = json_as_string(json_at(input, 0));
			if (!source || !json_is_number(json_at(input, 1)) || list_has(&upstream, source))
				continue;
			if (list_has(suspects, source))
				return true;
			list_add(&upstream, source);
		}
	return false;
}

struct list
cache_miss_origins(const struct evidence *again)
{
	struct list suspects = ran_again(again), culprits = {0};

	LIST_EACH (id, suspects)
		if (!is_fed_by(again->graph, id, &suspects))
			list_add(&culprits, id);
	return culprits;
}
