/* ct-report --merge: a static site with a run directory for each branch and lane. */
#ifndef CT_MERGE_SITE_H
#define CT_MERGE_SITE_H

#include "base/cli.h"

extern bool site_merging;
extern const char *site_name;
#define SITE_OPTIONS                                                                                         \
	{0, "merge", NULL, "join the shards, lanes and branches in RUN... into a site",                      \
	 .flag = &site_merging},                                                                             \
	{                                                                                                    \
		'o', "output", "DIR", "the site that --merge makes or updates", .value = &site_name          \
	}

/* Half of "--merge -o DIR RUN..." is a usage error. */
bool site_is_asked_for(const struct list *runs);
/* Replace the lanes that these runs belong to, and the index. Returns the worst exit code in their branches.
 */
int site_merge(const struct list *runs);

#endif
