/* Whether some shards are all the parts of one run. */
#ifndef CT_MERGE_COMPATIBLE_H
#define CT_MERGE_COMPATIBLE_H

#include "merge/shard.h"

struct merge_error {
	enum exit_code code; /* EXIT_PASSED when there is none */
	const char *text;    /* the cause and the remedy */
};

struct merge_error shards_check(struct shard_runs shards);
/* NULL for plans of one pack; else their names, as in "a and b". */
const char *packs_difference(const json *plan, const json *other);
/* The first file or folder that differs between the packs of two plans, or NULL. */
const char *contents_difference(const json *plan, const json *other);

#endif
