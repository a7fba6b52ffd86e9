/* Files that the pack uses, and that its archive lacks. */
#ifndef CT_RELEASE_UNSHIPPED_H
#define CT_RELEASE_UNSHIPPED_H

#include "release/review.h"

void unshipped_check(const struct review *review);

#endif
