/* What pyproject.toml and requirements.txt tell the registry and Manager. */
#ifndef CT_RELEASE_MANIFEST_H
#define CT_RELEASE_MANIFEST_H

#include "release/review.h"

void manifest_check(const struct review *review);

#endif
