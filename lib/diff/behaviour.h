/* What the pack's nodes do otherwise in one run than in another: the findings regression and output-changed.
 */
#ifndef CT_DIFF_BEHAVIOUR_H
#define CT_DIFF_BEHAVIOUR_H

#include "diff/stored.h"
#include "run/finding.h"

struct behaviour_change {
	struct finding finding;
	const char *before, *after; /* paths of pictures, or NULL */
	json *prompt;               /* of its case, or NULL */
};

struct behaviour_changes {
	struct behaviour_change *items;
	size_t count;
	json *unchecked; /* what could not be compared, in words */
};

/* The new run must be the run directory. then is "at v1.2", or the like. */
struct behaviour_changes behaviour_compare(const struct stored_run *old, const struct stored_run *new,
                                           const char *then);

#endif
