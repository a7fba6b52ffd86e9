/* One prompt on a guarded server, within limits of time and memory. */
#ifndef CT_SMOKE_TRIAL_H
#define CT_SMOKE_TRIAL_H

#include "run/journal.h"
#include "smoke/sketch.h"

/* What was seen. After a crash or a limit, the next trial boots a new server. */
struct trial {
	const char *prompt_id;
	json *reply;          /* to POST /prompt */
	struct journal facts; /* the witness's */
	const char *crash;    /* "crashed the server: it ..." */
	const char *limit;    /* "did not return within ..." */
	const char *stack;    /* where it was at either */
};

/* Have a guarded server that was given no secret, and return its URL; or NULL if none boots. */
const char *trial_server(void);
struct trial trial_run(const struct sketch *sketch, double seconds);
void trial_free(struct trial *trial);
/* Empty ComfyUI's cache, so that the next trial shares nothing with earlier ones. */
void trial_forget_results(void);
/* What the history has of each node's outputs, or NULL. */
json *trial_outputs(const struct trial *trial);
/* The server's copy of ComfyUI. */
const char *trial_tree(void);

#endif
