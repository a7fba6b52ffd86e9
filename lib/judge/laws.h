/* What holds for nearly every node: relations between cases, which need no expected value. */
#ifndef CT_JUDGE_LAWS_H
#define CT_JUDGE_LAWS_H

#include "judge/case_file.h"

/* A case in which the node ran, or a sampling without it. */
struct sound_case {
	struct case_record record; /* only the id while there is a text */
	char *text;                /* its line, which is far smaller; few cases are ever compared */
	const char *change_check;  /* what IS_CHANGED gave */
	json *missed;              /* {file: [line]}, in the functions that a case of LAW_MODEL entered */
	bool is_patch_at_work;     /* its hook was called, or it returned the very model that it got */
	struct sound_case *next;
};

struct breach {
	const char *rule; /* NULL if the law holds */
	const char *words;
	json *prompt; /* that shows both sides */
};

/* Put it at the head of the list. */
void sound_cases_add(struct sound_case **cases, const struct case_record *record);
/* What a case that ran seems to show. It counts only once the case has run twice, on an empty cache. */
struct breach law_suspicion(struct sound_case *cases, const struct case_record *record);
struct breach law_breach(struct sound_case *cases, const struct case_record *record);
/* Once all of a node's cases are in: the one that shows that its patch changes nothing, or NULL. */
const struct case_record *law_idle_patch(struct sound_case *cases, const char *node);

#endif
