/* Digests by which runs on different machines can tell that they tested the same files. */
#ifndef CT_PLAN_CONTENTS_H
#define CT_PLAN_CONTENTS_H

#include "base/json.h"

/* A digest for each file and folder at the top of a pack. ct-results(5) says what counts. */
json *contents_digest(const char *folder);

#endif
