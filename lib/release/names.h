/* Names that the pack counts on and does not own: its checkout's folder, and common top-level modules. */
#ifndef CT_RELEASE_NAMES_H
#define CT_RELEASE_NAMES_H

#include "release/review.h"

void names_check(const struct review *review);

#endif
