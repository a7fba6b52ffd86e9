/* Two files of cases, joined by id: what ran then and does not now, and what gives another result. */
#ifndef CT_JUDGE_CASE_CHANGES_H
#define CT_JUDGE_CASE_CHANGES_H

#include "judge/case_outcome.h"

struct judged_case {
	struct case_record record; /* without its facts and lines */
	struct case_outcome outcome;
	bool without_hub; /* which would have given it other weights */
};

struct judged_cases {
	struct judged_case *items;
	size_t count;
	json *places; /* by id */
};

struct case_change {
	const struct judged_case *old, *new;
	bool is_regression;
	const char *difference; /* in words, if it ran */
};

struct case_changes {
	struct case_change *items;
	size_t count;
	json *changed,
	    *unsteady; /* as keys, the nodes whose results differ between the files, or within one */
};

/* A missing file has none. */
struct judged_cases judged_cases_load(const char *path);
const struct judged_case *judged_cases_find(const struct judged_cases *cases, const char *id);
/* For each node its first changed result, and a regression for each place. A node that only passes on
 * another's is left out. */
struct case_changes case_changes_between(const struct judged_cases *old, const struct judged_cases *new,
                                         double tolerance);

#endif
