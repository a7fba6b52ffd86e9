#include "merge/outdated.h"

#include <string.h>

#include "base/cli.h"
#include "base/text.h"
#include "merge/compatible.h"

bool
same_branch(const char *a, const char *b)
{
	return same(a ? a : "", b ? b : "");
}

/* The run that was planned last says where a branch is. */
static const struct shard_run *
newest(struct shard_runs given, const char *branch)
{
	const struct shard_run *found = NULL;

	SHARD_EACH (shard, given)
		if (shard->lane && same_branch(shard->branch, branch) &&
		    (!found || strcmp(json_string_or(shard->plan, "timestamp", ""),
		                      json_string_or(found->plan, "timestamp", "")) > 0))
			found = shard;
	return found;
}

bool
merge_concerns_branch(struct shard_runs given, const char *branch)
{
	const char *in_ci =
	    environment(environment("GITHUB_HEAD_REF") ? "GITHUB_HEAD_REF" : "GITHUB_REF_NAME");

	if (given.each->lane)
		return newest(given, branch) != NULL;
	return !in_ci || !branch || same(branch, in_ci);
}

const char *
other_revision(const json *plan, const json *current)
{
	const char *ours = json_string(json_get(plan, "pack"), "commit");
	const char *theirs = json_string(json_get(current, "pack"), "commit");

	if (ours || theirs)
		return same(ours, theirs) ? NULL
		                          : strf("it tested commit %.8s, and the branch is at %.8s",
		                                 ours ? ours : "none", theirs ? theirs : "none");
	const char *changed = contents_difference(plan, current);
	return changed ? strf("the pack's %s has changed since it was tested", changed) : NULL;
}

const char *
outdated_because(struct shard_runs given, const char *branch, const char *lane, const json *plan)
{
	const struct shard_run *current = newest(given, branch), *last = &given.each[given.count - 1];
	const char *revision = current ? other_revision(plan, current->plan) : NULL;

	if (revision)
		return revision;
	SHARD_EACH (shard, given)
		if (same(shard->lane, lane) && same_branch(shard->branch, branch))
			return NULL;
	return last->lane ? NULL
	                  : strf("it is from an earlier merge, and %s may have been its new run", last->name);
}
