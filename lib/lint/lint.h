/* One static level at work: the pack's files, and findings as its comments and config allow them. */
#ifndef CT_LINT_LINT_H
#define CT_LINT_LINT_H

#include "run/rule.h"
#include "run/step.h"

struct lint {
	struct step *step;
	struct list files; /* every file of the pack, relative to it */
};

/* Begins the level's step. */
struct lint lint_begin(enum level level);
/* The files with this ending, such as ".py". A link that leads to no file is left out. */
struct list lint_files(const struct lint *lint, const char *ending);
char *lint_path(const char *file);

/*
 * Add a finding with its rule's severity, and waive it if a comment "ct: ignore[RULE]" says so.
 * file may be NULL and line 0. A rule of another level, a fact and a repeat are dropped.
 */
void lint_report(struct lint *lint, const char *rule, const char *file, long line, const char *message);
/* The same for a finding that is ready, of any level's rule. */
void lint_add(struct lint *lint, json *document);
/* The same for a match of scan_run, with its message. */
void lint_report_match(struct lint *lint, const json *match);
/* With a severity that depends on the circumstances. [test.lint] still wins. */
void lint_report_match_as(struct lint *lint, const json *match, enum severity severity);

#endif
