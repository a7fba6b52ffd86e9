#include "merge/shard.h"

#include <sys/stat.h>

#include "base/file.h"
#include "base/text.h"
#include "run/plan.h"
#include "run/rundir.h"

static void
refuse(struct share *share, const char *file, const char *cause)
{
	if (!share->problem)
		share->problem = strf("%s/%s %s, so it is not as ct wrote it; fetch or make that run again",
		                      share->name, file, cause);
}

static void
gather(struct share *share, const char *file)
{
	const char *path = strf("%s/%s", share->name, file);
	struct stat status;

	if (lstat(path, &status) < 0) {
		refuse(share, file, "cannot be read");
		return;
	}
	if (S_ISREG(status.st_mode)) {
		list_add(&share->files, file);
		return;
	}
	if (!S_ISDIR(status.st_mode)) {
		refuse(share, file, "is a link or a special file");
		return;
	}
	struct list names = folder_names(path);
	LIST_EACH (name, names)
		if (!starts_with(name, ".draft-"))
			gather(share, strf("%s/%s", file, name));
}

static void
need_inside(struct share *share, const char *file, const char *path)
{
	if (path && path_climbs(path))
		refuse(share, file, "names a file outside the run");
}

/* The reports open the files that these records name. */
static void
check_paths(struct share *share)
{
	LIST_EACH (file, share->files) {
		const char *base = path_base(file);
		if (!same(base, "shot.json") && !same(base, "video.json") && !same(base, "verdict.json") &&
		    !starts_with(file, "steps/"))
			continue;
		json *record = share_load(share, file);
		need_inside(share, file, json_string(record, "screenshot"));
		need_inside(share, file, json_string(record, "video"));
		JSON_EACH (output, json_get(record, "outputs"))
			need_inside(share, file, json_string(output, "path"));
		JSON_EACH_KEY (name, still, json_get(json_get(record, "facts"), "screenshots"))
			need_inside(share, file, json_as_string(still));
		json_free(record);
	}
}

static void
check_plan(struct share *share)
{
	if (!share->problem)
		share->problem = plan_format_error(share->plan, share->name);
	if (!share->lane || share->index < 1 || share->index > share->count)
		refuse(share, "plan.json", "has no lane, or an impossible shard");
	JSON_EACH (workflow, json_get(share->plan, "workflows")) {
		const char *name = json_string(workflow, "name");
		double owner = json_number(workflow, "shard");
		if (!name || !path_is_plain_name(name) ||
		    (share->count > 1 && (owner < 1 || owner > (double)share->count)))
			refuse(share, "plan.json", "has a workflow with an impossible name or shard");
	}
}

struct share
share_open(const char *name)
{
	struct share share = {.name = name, .index = 1, .count = 1};
	struct list names = folder_names(name);

	LIST_EACH (entry, names)
		if (rundir_records(entry) || same(entry, "results.json"))
			gather(&share, entry);
	share.plan = share_load(&share, "plan.json");
	if (!json_has(share.plan, "ct_version")) {
		if (!share.problem)
			share.problem = strf("%s is not a run directory with a plan.json; see why its run "
			                     "did not start, or leave it out",
			                     name);
		return share;
	}
	share.branch = json_string(json_get(share.plan, "pack"), "branch");
	share.lane = json_string(share.plan, "lane");
	json *shard = json_get(share.plan, "shard");
	if (shard) {
		share.index = json_object_get_int(json_get(shard, "index"));
		share.count = json_object_get_int(json_get(shard, "count"));
	}
	check_plan(&share);
	check_paths(&share);
	return share;
}

json *
share_load(const struct share *share, const char *file)
{
	return list_has(&share->files, file) ? json_load(strf("%s/%s", share->name, file)) : NULL;
}

bool
share_owns(const struct share *share, const json *workflow)
{
	return share->count == 1 || (long)json_number(workflow, "shard") == share->index;
}
