/* The pack's Python, scanned with one level's rules. */
#ifndef CT_LINT_SOURCE_H
#define CT_LINT_SOURCE_H

#include "lint/lint.h"

#define NO_PYTHON_FILES "the pack has no Python file that git does not ignore"

struct source {
	json *matches;  /* of the rules, in code that concerns the pack's users */
	json *facts;    /* {file: {rule: [matches that are facts]}} */
	json *imported; /* {file: true} */
	json *texts;    /* for source_text */
};

/* decoded is as in struct scan, and may be NULL. */
struct source source_scan(const struct lint *lint, const json *decoded);
/* The text that the offsets of a match refer to. */
const char *source_text(const struct source *source, const char *file);
/* Whether any imported file has this fact. */
bool source_has(const struct source *source, const char *fact);

#endif
