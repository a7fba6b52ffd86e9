/* Whether anything can call a piece of Python. It goes by names alone, so in doubt it says yes. */
#ifndef CT_LINT_CALLERS_H
#define CT_LINT_CALLERS_H

#include "lint/source.h"

enum reach {
	REACH_ANYWHERE,
	/* Past no check for CUDA, and through no branch of a library, which may be one that the pack never
	 * takes. */
	REACH_WITHOUT_CUDA,
};

bool callers_reach(const struct source *source, const json *match, enum reach reach);
/* Whether a file lies in a folder and defines no node, as vendored code does. */
bool callers_is_library(const struct source *source, const char *file);

#endif
