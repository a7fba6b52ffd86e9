/* What a call of one of the pack's nodes did wrong, although it returned. */
#ifndef CT_JUDGE_CALLS_H
#define CT_JUDGE_CALLS_H

#include "judge/draft.h"
#include "judge/traceback.h"

/* Add warnings about the node with this id, whose name in their messages is label. */
void judge_call(const struct verdict_draft *draft, const char *id, const char *label, json *findings);
/* Where the function of the node with this id is defined. */
struct place place_of_call(const struct evidence *evidence, const char *id);
/* The same for the kinds and shapes of what it returned. */
void judge_results(const struct verdict_draft *draft, const char *id, const char *label, json *findings);
/* Only the one of these about a picture or a mask that it left on a GPU. */
void judge_left_on_card(const struct verdict_draft *draft, const char *id, const char *label, json *findings);
bool was_given_pictures_on_card(const struct evidence *evidence, const char *id);
/* As when a batch is split at its start. */
bool result_is_empty(struct node_result result);
/* "a tensor of [1,3,64,64]" */
const char *result_describe(struct node_result result);
/* Says which node of the pack gave this one a result that is not of the declared kind; NULL when none did. */
const char *malformed_input_of(const struct verdict_draft *draft, const char *id);

#endif
