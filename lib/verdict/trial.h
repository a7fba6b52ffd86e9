/* A verdict in the making, with the evidence for it. */
#ifndef CT_TRIAL_H
#define CT_TRIAL_H

#include "verdict/evidence.h"

struct trial {
	const struct evidence *evidence;
	json *course, *verdict, *findings;
};

/* The ids of the output nodes that ComfyUI chose to run. */
json *trial_outputs(const struct trial *trial);
struct list trial_blocked_outputs(const struct trial *trial);
/* A node's name for a message. */
char *trial_label(const struct trial *trial, const char *id);

#endif
