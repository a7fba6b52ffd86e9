#include "judge/node_states.h"

#include <math.h>
#include <stdlib.h>

#include "base/text.h"
#include "graph/links.h"

static const struct node_state unreached = {.counts = {.calls = NOT_COUNTED, .returned = NOT_COUNTED}};

static struct node_state *
find(struct node_states states, const char *id)
{
	return json_has(states.positions, id) ? &states.each[(size_t)json_number(states.positions, id)]
	                                      : NULL;
}

static struct node_state *
enter(struct node_states *states, const char *id, const char *owner, const char *type, double moment)
{
	struct node_state *node = find(*states, id);

	if (!node) {
		json_set_number(states->positions, id, (double)states->count);
		node = &states->each[states->count++];
		*node = (struct node_state){
		    .id = id, .type = type, .owner = text_or(owner, id), .counts = unreached.counts};
	}
	node->phase = NODE_RUNNING;
	node->entered = moment;
	return node;
}

static void
leave(struct node_state *node, enum node_phase phase, double moment)
{
	node->seconds += moment - node->entered;
	node->phase = phase;
}

/* ComfyUI runs identical nodes once. The second left no counts, and takes those of the first. */
static enum node_phase
settle(struct node_state *node, const struct node_state *twin)
{
	if (node->counts.calls != NOT_COUNTED)
		return node_was_blocked(node) ? NODE_BLOCKED : NODE_RAN;
	if (twin) {
		node->counts.calls = twin->counts.calls;
		node->counts.blocked = twin->counts.blocked;
		node->counts.returned = twin->counts.returned;
		node->counts.container = twin->counts.container;
	}
	return NODE_REUSED;
}

/* A lazy, async or expanding node is entered several times, and its counts come in parts. */
static struct node_counts
add_counts(struct node_counts earlier, struct node_counts later)
{
	return (struct node_counts){
	    .calls = later.calls == NOT_COUNTED ? earlier.calls : later.calls,
	    .blocked = earlier.blocked + later.blocked,
	    .returned = later.returned == NOT_COUNTED ? earlier.returned : later.returned,
	    .declared = later.declared ? later.declared : earlier.declared,
	    .container = text_or(later.container, earlier.container),
	    .results = later.results ? later.results : earlier.results,
	};
}

static void
follow_witness(const struct evidence *evidence, double moment, struct node_states *states)
{
	JOURNAL_EACH (fact, evidence->witness) {
		struct node_state *node = find(*states, fact->node);
		if (!fact->node || fact->t > moment)
			continue;
		if (fact->kind == FACT_ENTER) {
			node = enter(states, fact->node, fact->owner, fact->type, fact->t);
			node->links = fact->links;
			node->parent = fact->parent;
		} else if (fact->kind == FACT_LEAVE && node) {
			node->counts = add_counts(node->counts, fact->counts);
			if (same(fact->result, "success"))
				leave(node, settle(node, find(*states, fact->twin)), fact->t);
			else
				leave(node, same(fact->result, "pending") ? NODE_WAITING : NODE_FAILED,
				      fact->t);
		}
	}
}

/* The socket only tells when a node starts, so each is taken to end at the next one's start. */
static void
follow_socket(const struct evidence *evidence, double moment, struct node_states *states)
{
	struct node_state *current = NULL;

	JSON_EACH (event, evidence->events) {
		const char *type = json_string(event, "type");
		const json *data = json_get(event, "data");
		const char *id = json_string(data, "node"), *owner = json_string(data, "display_node");
		bool failure = same(type, "execution_error") || same(type, "execution_interrupted");
		double when = json_number(event, "t");
		if (when > moment || !(failure || same(type, "executing") || same(type, "execution_success")))
			continue;
		if (current)
			leave(current, failure ? NODE_FAILED : NODE_RAN, when);
		current = id ? enter(states, id, owner, prompt_type(evidence->graph, id), when) : NULL;
	}
}

struct node_states
node_states_until(const struct evidence *evidence, double moment)
{
	size_t most = evidence->witness.count + json_count(evidence->events);
	struct node_states states = {allocate((most + 1) * sizeof(*states.each)), 0, json_new_object()};

	if (journal_has(evidence->witness, FACT_ENTER))
		follow_witness(evidence, moment, &states);
	else
		follow_socket(evidence, moment, &states);
	return states;
}

struct node_states
node_states_final(const struct evidence *evidence)
{
	return node_states_until(evidence, INFINITY);
}

void
node_states_free(struct node_states *states)
{
	free(states->each);
	json_free(states->positions);
}

const struct node_state *
node_state_of(struct node_states states, const char *id)
{
	return find(states, id) ? find(states, id) : &unreached;
}

const char *
node_states_running(struct node_states states)
{
	const char *waiting = NULL;

	STATE_EACH (node, states) {
		if (node->phase == NODE_RUNNING)
			return node->owner;
		/* An async node waits for its own work. Whoever waits for that node started earlier. */
		if (node->phase == NODE_WAITING)
			waiting = node->owner;
	}
	return waiting;
}

bool
node_has_result(const struct node_state *node)
{
	return node->phase == NODE_RAN || node->phase == NODE_REUSED;
}

bool
node_was_blocked(const struct node_state *node)
{
	return node->counts.blocked > 0 && node->counts.blocked >= node->counts.calls;
}

bool
node_returned_any(const struct node_state *node, const char *const *types)
{
	JSON_EACH (result, node->counts.results)
		if (any_word(same, node_result_load(result).declared, types))
			return true;
	return false;
}

bool
node_may_have_hooks(const struct node_state *node)
{
	return node_returned_any(node, WORDS("MODEL", "GUIDER", "SAMPLER", "NOISE"));
}

bool
node_returned_short(const struct node_state *node)
{
	return node->counts.returned != NOT_COUNTED && node->counts.returned < node->counts.declared;
}

/* An array with a member for each of several outputs does what a tuple would. */
bool
node_returned_bare(const struct node_state *node)
{
	struct node_counts counts = node->counts;

	return counts.container && counts.declared > 0 &&
	       (counts.declared == 1 || counts.returned != counts.declared);
}
