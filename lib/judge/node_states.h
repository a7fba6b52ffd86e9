/* The course of a prompt, node by node: from the witness where it spoke, else from the socket. */
#ifndef CT_JUDGE_NODE_STATES_H
#define CT_JUDGE_NODE_STATES_H

#include "judge/evidence.h"

/*
 * The nodes that had been reached by a wall-clock time, keyed by id, in the order of their start:
 * {id, owner, type, state, seconds, returned?, declared?, links?}. owner is the node of the prompt
 * that an expansion's node belongs to. state is running, waiting, ran, blocked, reused or failed.
 */
json *course_until(const struct evidence *evidence, double moment);
json *course_whole(const struct evidence *evidence);
/* The node that was at work when the course ends, or NULL. */
json *course_running(const json *course);
/* Whether a node was blocked, or reused the result of a twin that was. */
bool course_was_blocked(const json *node);
/* Whether it returned a bare value in place of a tuple. "container" then has that value's type. */
bool course_returned_bare(const json *node);

#endif
