/* Whose fault it is that a node's first cases went wrong. Each later one is a control for the first. */
#ifndef CT_JUDGE_FAILED_START_H
#define CT_JUDGE_FAILED_START_H

#include "judge/case_outcome.h"

struct failed_start {
	struct case_outcome outcome; /* an accident or idle hooks; CASE_RAN while there is none */
	struct case_record record;   /* of that case, without what was seen */
	size_t families_alike;
	const char *last_family;
	bool depends_on_text, depends_on_inputs; /* a later case went wrong in another way */
	bool lacks_controls;                     /* the budget ran out before them */
	enum remedy {
		REMEDY_NONE,
		REMEDY_SOCKETS,
		REMEDY_NUMBERS,
		REMEDY_OTHER,
	} remedy; /* what the first case that got further had changed */
};

enum blame {
	BLAME_NONE,
	BLAME_WARNING,
	BLAME_ERROR,
};

/* Whether this outcome would take the place of the one that is held. */
bool failed_start_yields_to(const struct failed_start *start, const struct case_outcome *outcome);
void failed_start_take(struct failed_start *start, const struct case_outcome *outcome,
                       const struct case_record *record);
enum blame failed_start_blame(const struct failed_start *start);

#endif
