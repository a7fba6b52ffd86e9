/* Which Python files of a pack ComfyUI can come to import. */
#ifndef CT_LINT_IMPORTS_H
#define CT_LINT_IMPORTS_H

#include "base/json.h"

/* {file: true}. facts has every file, as {file: {rule: [its matches of rules/facts.yml]}}. */
json *imports_follow(const json *facts);
bool fact_exists(const json *facts, const char *file, const char *name);
/* Whether a fact of this name covers the byte at offset. */
bool fact_covers(const json *facts, const char *file, const char *name, double offset);

#endif
