/* The state of each node of a prompt: from the witness where it spoke, else from the socket. */
#ifndef CT_JUDGE_NODE_STATES_H
#define CT_JUDGE_NODE_STATES_H

#include "judge/evidence.h"

/*
 * The nodes that had been reached by a wall-clock time, keyed by id, in the order of their start:
 * {id, owner, type, state, seconds, returned?, declared?, links?}. owner is the node of the prompt
 * that an expansion's node belongs to. state is running, waiting, ran, blocked, reused or failed.
 */
json *node_states_until(const struct evidence *evidence, double moment);
json *node_states_final(const struct evidence *evidence);
/* The node that was at work in the end, or NULL. */
json *node_states_running(const json *states);
/* Whether a node was blocked, or reused the result of a twin that was. */
bool node_was_blocked(const json *node);
bool node_returned_short(const json *node);
/* Whether it returned a bare value in place of a tuple. "container" then has that value's type. */
bool node_returned_bare(const json *node);

#endif
