/* Lines for a person that may say one thing many times. Each is said once, with a count. */
#ifndef CT_BASE_REPEATS_H
#define CT_BASE_REPEATS_H

#include "base/json.h"

/* repeats starts as an empty object. Lines with one kind and one gist say the same thing. */
void repeats_add(json *repeats, const char *kind, const char *gist, const char *line);
/*
 * The first line of each gist, kind by kind, and no more than limit. If that is too few, the kinds share
 * them, and the last line of a kind counts its rest.
 */
struct list repeats_lines(const json *repeats, size_t limit);

#endif
