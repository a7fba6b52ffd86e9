/*
 * ast-grep over files of the pack. lib/share/rules/LANGUAGE/ holds sgconfig.yml, rules/ and utils/.
 * An id there is RULE or RULE.VARIANT. A RULE that run/rule.c does not list is a fact, for code to use.
 */
#ifndef CT_LINT_SCAN_H
#define CT_LINT_SCAN_H

#include "base/json.h"

/* A larger file is data, and is not read. */
#define SOURCE_MAX_BYTES (16 * MIB)

struct scan {
	const char *language;
	struct list files;   /* relative to the pack */
	const json *decoded; /* optional: {file: text}, for those that are not to be read as UTF-8 */
};

/*
 * An array of {rule, variant, file, line, end_line, start, end, message, captures: {NAME: text}},
 * by file and then position. Lines count from 1; start and end are byte offsets.
 * Where a rule captures $FROM, start is the start of that.
 */
json *scan_run(const struct scan *scan);
/* A file of the pack as ast-grep gets it: valid UTF-8, without a BOM. */
char *scan_text(const char *file);
/* What $NAME matched, or NULL. */
const char *match_capture(const json *match, const char *name);

#endif
