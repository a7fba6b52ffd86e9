#include "merge/shard.h"

#include <sys/stat.h>

#include "base/file.h"
#include "base/text.h"
#include "run/plan.h"
#include "run/rundir.h"

static void
refuse(struct shard_run *shard, const char *file, const char *cause)
{
	if (!shard->problem)
		shard->problem = strf("%s/%s %s, so it is not as ct wrote it; fetch or make that run again",
		                      shard->name, file, cause);
}

static void
list_files(struct shard_run *shard, const char *file)
{
	const char *path = strf("%s/%s", shard->name, file);
	struct stat status;

	if (lstat(path, &status) < 0) {
		refuse(shard, file, "cannot be read");
		return;
	}
	if (S_ISREG(status.st_mode)) {
		list_add(&shard->files, file);
		return;
	}
	if (!S_ISDIR(status.st_mode)) {
		refuse(shard, file, "is a link or a special file");
		return;
	}
	struct list names = folder_names(path);
	LIST_EACH (name, names)
		if (!starts_with(name, ".draft-"))
			list_files(shard, strf("%s/%s", file, name));
}

static void
need_inside(struct shard_run *shard, const char *file, const char *path)
{
	if (path && path_climbs(path))
		refuse(shard, file, "names a file outside the run");
}

/* The reports open the files that these records name. */
static void
check_paths(struct shard_run *shard)
{
	LIST_EACH (file, shard->files) {
		const char *base = path_base(file);
		if (!same(base, "shot.json") && !same(base, "video.json") && !same(base, "verdict.json") &&
		    !starts_with(file, "steps/"))
			continue;
		json *record = shard_load(shard, file);
		need_inside(shard, file, json_string(record, "screenshot"));
		need_inside(shard, file, json_string(record, "video"));
		JSON_EACH (output, json_get(record, "outputs"))
			need_inside(shard, file, json_string(output, "path"));
		JSON_EACH_KEY (name, still, json_get(json_get(record, "facts"), "screenshots"))
			need_inside(shard, file, json_as_string(still));
		json_free(record);
	}
}

static void
check_plan(struct shard_run *shard)
{
	if (!shard->problem)
		shard->problem = plan_format_error(shard->plan, shard->name);
	if (!shard->lane || shard->index < 1 || shard->index > shard->count)
		refuse(shard, "plan.json", "has no lane, or an impossible shard");
	JSON_EACH (workflow, json_get(shard->plan, "workflows")) {
		const char *name = json_string(workflow, "name");
		double owner = json_number(workflow, "shard");
		if (!name || !path_is_plain_name(name) ||
		    (shard->count > 1 && (owner < 1 || owner > (double)shard->count)))
			refuse(shard, "plan.json", "has a workflow with an impossible name or shard");
	}
}

struct shard_run
shard_open(const char *name)
{
	struct shard_run shard = {.name = name, .index = 1, .count = 1};
	struct list names = folder_names(name);

	LIST_EACH (entry, names)
		if (rundir_records(entry) || same(entry, "results.json"))
			list_files(&shard, entry);
	shard.plan = shard_load(&shard, "plan.json");
	shard.install = installation_load(json_get(shard_load(&shard, "steps/install.json"), "facts"));
	if (!json_has(shard.plan, "ct_version")) {
		if (!shard.problem)
			shard.problem = strf("%s is not a run directory with a plan.json; see why its run "
			                     "did not start, or leave it out",
			                     name);
		return shard;
	}
	shard.branch = json_string(json_get(shard.plan, "pack"), "branch");
	shard.lane = json_string(shard.plan, "lane");
	json *position = json_get(shard.plan, "shard");
	if (position) {
		shard.index = json_object_get_int(json_get(position, "index"));
		shard.count = json_object_get_int(json_get(position, "count"));
	}
	check_plan(&shard);
	check_paths(&shard);
	return shard;
}

json *
shard_load(const struct shard_run *shard, const char *file)
{
	return list_has(&shard->files, file) ? json_load(strf("%s/%s", shard->name, file)) : NULL;
}

bool
shard_owns(const struct shard_run *shard, const json *workflow)
{
	return shard->count == 1 || (long)json_number(workflow, "shard") == shard->index;
}
