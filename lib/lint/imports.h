/* Which Python files of a pack ComfyUI can come to import. */
#ifndef CT_LINT_IMPORTS_H
#define CT_LINT_IMPORTS_H

#include "base/json.h"

/* {file: true}, from facts: {file: [its matches of lib/share/rules/python/rules/facts.yml]}, for every file.
 */
json *imports_follow(const json *facts);
/* The file's first fact of this name, or NULL. */
const json *fact_named(const json *facts, const char *file, const char *name);
/* Whether a fact of this name covers the byte at offset. */
bool fact_covers(const json *facts, const char *file, const char *name, double offset);

#endif
