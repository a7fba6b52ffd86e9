/* The outlines on which a loader failed in smoke. One that ct picked from a list may be for another loader.
 */
#ifndef CT_JUDGE_REFUSED_OUTLINES_H
#define CT_JUDGE_REFUSED_OUTLINES_H

#include "judge/failed_start.h"

struct refused_outline {
	struct case_outcome outcome;
	struct case_record record;
	bool is_in_shared_folder; /* one from which ComfyUI's own loaders read too */
	struct refused_outline *next;
};

struct outlines_seen {
	json *taken; /* by the name of a file: the types of the nodes that ran with it, as keys */
	struct refused_outline *refused;
};

/* True if the case has to wait for all others to be judged. */
bool outlines_take_case(struct outlines_seen *seen, const struct case_outcome *outcome,
                        const struct case_record *record);
enum blame outlines_blame(const struct outlines_seen *seen, const struct refused_outline *refused);

#endif
