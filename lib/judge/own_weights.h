/* What the stand-ins that a pack loaded by itself have to do with a failure. */
#ifndef CT_JUDGE_OWN_WEIGHTS_H
#define CT_JUDGE_OWN_WEIGHTS_H

#include "judge/draft.h"

/* Of several files, the last of these counts. */
enum weights_role {
	WEIGHTS_UNUSED,        /* by the node and by those that feed it */
	WEIGHTS_IN_USE,        /* they had been loaded, and only their values set them apart */
	WEIGHTS_FOUND_NOTHING, /* which real ones might have */
	WEIGHTS_REFUSED,       /* the loader failed on a true outline */
	WEIGHTS_LACKING,       /* it needs more than it was given */
};

struct own_weights {
	enum weights_role role;
	const struct fact *file; /* the one that it is about */
};

/* cause is NULL where nothing was raised. has_loaded: the same node is known to get past its loading. */
struct own_weights own_weights_of(const struct evidence *evidence, const char *id, const struct cause *cause,
                                  bool has_loaded);
/* "weights of its own (a.pth)" */
const char *own_weights_need(const struct fact *file);
const char *own_weights_remedy(const struct fact *file);
/* "blank weights" */
const char *own_weights_source(const struct fact *file);
/* Whether this fact is the last about a file that stood in. */
bool own_weights_is_last(struct journal facts, const struct fact *file);
/* A warning if load_state_dict(strict=False) took nothing of a true outline. */
void judge_ignored_weights(const struct verdict_draft *draft, json *findings);

#endif
