/* Digests by which runs on different machines can tell that they tested the same files. */
#ifndef CT_PLAN_CONTENTS_H
#define CT_PLAN_CONTENTS_H

#include "base/json.h"

/*
 * A digest for each file and folder at the top of a pack. What may differ between honest shards is left out:
 * what git ignores, hidden files, logs, runs, sites, and notes and archives at the top.
 */
json *contents_digest(const char *folder);

#endif
