/* Naming workflows by a folder or a glob. comfy-test.toml(5) has the rules. */
#ifndef CT_PLAN_PATTERN_H
#define CT_PLAN_PATTERN_H

#include "base/mem.h"

bool pattern_has_wildcard(const char *pattern);
/* file is a path within the pack. */
bool pattern_covers(const char *pattern, const char *file);

#endif
