/* A verdict in the making, with the evidence for it. */
#ifndef CT_JUDGE_DRAFT_H
#define CT_JUDGE_DRAFT_H

#include "judge/node_states.h"
#include "run/cause.h"
#include "run/verdict.h"

struct verdict_draft {
	const struct evidence *evidence;
	struct node_states states;
	struct verdict verdict;
};

/* The ids of the output nodes that ComfyUI chose to run. */
json *verdict_draft_outputs(const struct verdict_draft *draft);
/* Those and the ones that expansions made, without any that only made others. */
struct list verdict_draft_final_outputs(const struct verdict_draft *draft);
struct list verdict_draft_blocked_outputs(const struct verdict_draft *draft);
/* Of a node in the prompt, or of one that was made as it ran; or NULL. */
const char *verdict_draft_type(const struct verdict_draft *draft, const char *id);
/* failure is the data of an execution_error. */
struct cause verdict_draft_cause(const struct verdict_draft *draft, const json *failure);
/* A node's name for a message. */
char *verdict_draft_label(const struct verdict_draft *draft, const char *id);

#endif
