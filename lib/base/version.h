/* Releases such as 0.3.64, and constraints on them such as ">=0.3, <1". */
#ifndef CT_BASE_VERSION_H
#define CT_BASE_VERSION_H

#include "base/mem.h"

/* By their numbers alone, as strcmp does. A leading v does not count. */
int version_compare(const char *a, const char *b);
/* Whether it is X.Y.Z and nothing more. */
bool version_is_plain(const char *version);
bool constraint_is_valid(const char *constraint);
bool constraint_admits(const char *constraint, const char *version);

#endif
