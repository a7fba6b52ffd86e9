/* Whether anything can call a piece of Python. It goes by names alone, so in doubt it says yes. */
#ifndef CT_CALLERS_H
#define CT_CALLERS_H

#include "lint/source.h"

/* Code under a fact of the name barrier, which may be NULL, does not count as a caller. */
bool callers_reach(const struct source *source, const json *match, const char *barrier);

#endif
