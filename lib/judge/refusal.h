/* ComfyUI's reasons for refusing a prompt, or a part of one, put into words. */
#ifndef CT_JUDGE_REFUSAL_H
#define CT_JUDGE_REFUSAL_H

#include "base/json.h"

#define REFUSAL_DROPPED_OUTPUT_HINT "check that OUTPUT_NODE is True and not 1, and that no cycle feeds it"

/* One entry of a node's "errors": what is wrong with which input. */
char *refusal_describe_error(const json *error);
/* A whole reply, {error?, node_errors?}: a line for each reason. */
char *refusal_describe(const json *reply);
/* The lines for its nodes, but for the missing files that are among these needs. */
struct list refusal_lines(const json *reply, const json *prompt, const json *needs);
/* The first node that the reply blames, or NULL. */
const char *refusal_node(const json *reply);
/* Whether ComfyUI's own reasons, without the names that we put before them, contain these words. */
bool refusal_says(const json *reply, const char *words);

#endif
