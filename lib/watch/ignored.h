/* Changes in the pack that are not the author's edits: an editor's scratch files, and the run's own output.
 */
#ifndef CT_WATCH_IGNORED_H
#define CT_WATCH_IGNORED_H

#include "watch/snapshot.h"

/* The last words of every round. A file that ends in them is a copy of our output. */
#define ROUND_ENDING "; Ctrl-C ends"

/* Call once after each round. */
void ignored_next_round(void);
/* A change to such a file is never ignored. */
bool is_code(const char *file);
/* by_round: it changed while the round ran, or just after. */
bool is_ignored(const struct snapshot *snapshot, const char *file, bool by_round);

#endif
