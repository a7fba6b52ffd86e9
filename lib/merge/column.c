#include "merge/column.h"

#include "base/text.h"
#include "merge/outdated.h"

static const char *const parts[] = {"comfyui", "frontend", "python"};

static const char *
describe(const char *lane, const char *const *versions)
{
	struct buf name = {0};

	buf_printf(&name, "%s", lane);
	for (size_t i = 0; i < COUNT(parts); i++)
		if (versions[i])
			buf_printf(&name, "_%s-%s", parts[i], versions[i]);
	return name.data;
}

/* By what was asked for, so that "latest" keeps its address from week to week. */
static const char *
asked_for(const json *plan)
{
	const char *versions[COUNT(parts)];

	for (size_t i = 0; i < COUNT(parts); i++)
		versions[i] = json_string(json_get(plan, parts[i]), "version");
	return describe(json_string_or(plan, "lane", ""), versions);
}

static const char *
installed(const struct shard_run *run)
{
	const struct installation *install = run->install;

	return describe(json_string(run->plan, "lane"),
	                WORDS(install->comfyui_version, install->frontend_version, install->python_version));
}

static bool
share_lane(const struct shard_run *a, const struct shard_run *b)
{
	return a->lane && b->lane && same_branch(a->branch, b->branch) &&
	       same(json_string(a->plan, "lane"), json_string(b->plan, "lane"));
}

/* Shards that differ and do not overlap are one run gone wrong, which compatible.c explains. */
static const char *
variant_of(const struct shard_run *run, struct shard_runs all)
{
	const struct shard_run *first = NULL;
	bool overlap = false, asked_alike = false;

	SHARD_EACH (a, all) {
		if (!share_lane(a, run))
			continue;
		first = first ? first : a;
		SHARD_EACH (b, all) {
			bool overlaps = a != b && share_lane(a, b) && a->index == b->index;
			overlap |= overlaps;
			asked_alike |= overlaps && same(asked_for(a->plan), asked_for(run->plan)) &&
			               same(asked_for(a->plan), asked_for(b->plan));
		}
	}
	return asked_alike ? installed(run) : asked_for(overlap || !first ? run->plan : first->plan);
}

static const json *
held_column(const json *held, const struct shard_run *run, const char *name)
{
	JSON_EACH (column, held)
		if (same_branch(json_string(column, "branch"), run->branch) &&
		    same(json_string(column, "lane"), name))
			return column;
	return NULL;
}

/* The variant that gets the lane's own name, or NULL if the site's present one keeps it. */
static const char *
first_variant(const struct shard_run *run, struct shard_runs all, const char *const *variants,
              const json *held)
{
	const json *present = json_get(held_column(held, run, run->lane), "plan");
	const char *chosen = NULL;

	for (size_t i = 0; i < all.count; i++) {
		if (!share_lane(&all.each[i], run) || held_column(held, run, variants[i]))
			continue;
		if (present && same(asked_for(all.each[i].plan), asked_for(present)))
			return variants[i];
		if (!chosen || same(variants[i], strf("%s_comfyui-latest", run->lane)))
			chosen = variants[i];
	}
	return present && !other_revision(present, run->plan) ? NULL : chosen;
}

void
columns_assign(struct shard_run *runs, size_t count, const json *held)
{
	struct shard_runs all = {runs, count};
	const char **variants = allocate(2 * count * sizeof(*variants)), **names = variants + count;

	for (size_t i = 0; i < count; i++)
		variants[i] = runs[i].lane ? variant_of(&runs[i], all) : NULL;
	for (size_t i = 0; i < count; i++)
		if (runs[i].lane)
			names[i] = same(first_variant(&runs[i], all, variants, held), variants[i])
			               ? runs[i].lane
			               : variants[i];
	for (size_t i = 0; i < count; i++)
		runs[i].lane = names[i];
}
