/* The state of each node of a prompt: from the witness where it spoke, else from the socket. */
#ifndef CT_JUDGE_NODE_STATES_H
#define CT_JUDGE_NODE_STATES_H

#include "judge/evidence.h"

enum node_phase {
	NODE_UNREACHED,
	NODE_RUNNING,
	NODE_WAITING,
	NODE_RAN,
	NODE_BLOCKED,
	NODE_REUSED,
	NODE_FAILED,
};

struct node_state {
	enum node_phase phase;
	const char *id, *type;
	const char *owner, *parent; /* of an expansion's node: the prompt's node above it, and its maker */
	double entered, seconds;
	json *links;
	struct node_counts counts;
};

/* In the order of their start. They point into the evidence. */
struct node_states {
	struct node_state *each;
	size_t count;
	json *positions; /* by id, since a loop may expand into thousands */
};

#define STATE_EACH(node, states)                                                                             \
	for (const struct node_state *node = (states).each; node < (states).each + (states).count; node++)

/* The nodes that had been reached by a wall-clock time. */
struct node_states node_states_until(const struct evidence *evidence, double moment);
struct node_states node_states_final(const struct evidence *evidence);
void node_states_free(struct node_states *states);
/* Never NULL: a node that was not reached has NODE_UNREACHED, and empty fields. */
const struct node_state *node_state_of(struct node_states states, const char *id);
/* The owner of the node that was at work in the end, or NULL. */
const char *node_states_running(struct node_states states);
/* Whether it ran, or reused the result of a twin. */
bool node_has_result(const struct node_state *node);
/* Whether a node was blocked, or reused the result of a twin that was. */
bool node_was_blocked(const struct node_state *node);
/* Whether it declares an output of one of these types. */
bool node_returned_any(const struct node_state *node, const char *const *types);
/* Whether it returned something whose code runs only in a sampling. */
bool node_may_have_hooks(const struct node_state *node);
bool node_returned_short(const struct node_state *node);
/* Whether it returned a bare value in place of a tuple. counts.container then has that value's type. */
bool node_returned_bare(const struct node_state *node);

#endif
