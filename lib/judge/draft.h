/* A verdict in the making, with the evidence for it. */
#ifndef CT_JUDGE_DRAFT_H
#define CT_JUDGE_DRAFT_H

#include "judge/evidence.h"

struct trial {
	const struct evidence *evidence;
	json *course, *verdict, *findings;
};

/* The ids of the output nodes that ComfyUI chose to run. */
json *trial_outputs(const struct trial *trial);
/* Those and the ones that expansions made, without any that only made others. */
struct list trial_final_outputs(const struct trial *trial);
struct list trial_blocked_outputs(const struct trial *trial);
/* Of a node in the prompt, or of one that was made as it ran; or NULL. */
const char *trial_type(const struct trial *trial, const char *id);
/* A node's name for a message. */
char *trial_label(const struct trial *trial, const char *id);

#endif
