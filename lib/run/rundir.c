#include "run/rundir.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/home.h"
#include "base/json.h"
#include "base/lock.h"
#include "base/text.h"
#include "run/level.h"
#include "run/private.h"
#include "run/tree_place.h"

/* Marks a run directory that has no plan yet, and carries the claim. */
#define MARKER ".ct-run"

const char rundir_default[] = "comfy-test-results";
const char *rundir_name = rundir_default;

static const char *const reports[] = {"results.json", "junit.xml",  "summary.md",
                                      "badge.svg",    "index.html", "lcov.info"};
static const char *const other_contents[] = {
    "steps",    "jobs",       "logs",      "screenshots", "videos",       "thumbnails",  ".live",
    "hook.log", "pytest.log", "diff.json", "server.log",  "session.log",  "models.json", "object_info.json",
    "run.json", "plan.json",  "nodes",     NODE_OUTPUTS,  "cases.ndjson", "lines.json",  "since",
    NULL,
};

/* All but the reports. */
static struct list
contents(void)
{
	struct list names = {0};

	list_extend(&names, other_contents);
	for (enum level level = 0; level < LEVEL_COUNT; level++)
		if (levels[level].makes_up_cases)
			list_add(&names, levels[level].name);
	return names;
}

const char *
rundir(void)
{
	static const char *absolute;

	if (!absolute) {
		absolute = path_absolute(rundir_name);
		private_protect_run(absolute);
	}
	return absolute;
}

static char *
path_under(const char *folder, const char *format, va_list args)
{
	struct buf path = {0};

	buf_printf(&path, "%s/%s", rundir(), folder);
	buf_vprintf(&path, format, args);
	return path.data;
}

char *
run_path(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	char *path = path_under("", format, args);
	va_end(args);
	return path;
}

char *
live_path(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	char *path = path_under(".live/", format, args);
	va_end(args);
	return path;
}

char *
job_path(const char *workflow, const char *file)
{
	return run_path("jobs/%s/%s", workflow, file);
}

char *
rundir_workspace(void)
{
	return home_workspace(rundir());
}

char *
workspace_path(const char *name)
{
	return strf("%s/%s", rundir_workspace(), name);
}

char *
rundir_tree_place(void)
{
	return tree_place(rundir_workspace());
}

char *
tree_place_path(const char *name)
{
	return strf("%s/%s", rundir_tree_place(), name);
}

bool
is_rundir(const char *path)
{
	char *marker = strf("%s/" MARKER, path), *plan_file = strf("%s/plan.json", path);
	/* Uploading a run often drops its dot files. */
	json *plan = file_exists(marker) ? NULL : json_load(plan_file);
	bool found = file_exists(marker) || (json_has(plan, "ct_version") && json_has(plan, "format"));

	json_free(plan);
	free(marker);
	free(plan_file);
	return found;
}

void
rundir_claim(void)
{
	if (file_exists(rundir()) && !is_folder(rundir()))
		die(EXIT_USAGE, "%s is a file; name a folder for the run with -d", rundir_name);
	if (folder_names(rundir()).count && !is_rundir(rundir()))
		die(EXIT_USAGE, "%s is not a run directory and is not empty; name another with -d",
		    rundir_name);
	if (lock_take(run_path(MARKER)) >= 0) {
		if (!file_exists(run_path(".gitignore")))
			file_write(run_path(".gitignore"), "*\n", 2);
		return;
	}
	pid_t holder = lock_holder(run_path(MARKER));
	if (holder != getppid())
		die(EXIT_USAGE,
		    "%s is in use by another run (process %ld); wait for it, or name another with -d",
		    rundir_name, (long)holder);
}

bool
rundir_is_busy(const char *path)
{
	struct list live = folder_names(strf("%s/.live", path));

	LIST_EACH (name, live)
		if (ends_with(name, ".lock") && lock_holder(strf("%s/.live/%s", path, name)))
			return true;
	return lock_holder(strf("%s/" MARKER, path)) != 0;
}

bool
rundir_records(const char *name)
{
	struct list names = contents();

	return *name != '.' && list_has(&names, name);
}

void
rundir_retract_reports(void)
{
	for (size_t i = 0; i < COUNT(reports); i++)
		file_remove(run_path("%s", reports[i]));
}

void
rundir_clear(void)
{
	struct list names = folder_names(rundir());

	rundir_retract_reports();
	private_clear();
	LIST_EACH (name, contents())
		file_remove(run_path("%s", name));
	LIST_EACH (name, names)
		if (starts_with(name, ".draft-"))
			file_remove(run_path("%s", name));
}

bool
entry_is_users(const struct tree_entry *entry)
{
	static struct stat cache;

	if (!S_ISDIR(entry->status.st_mode))
		return true;
	if (!cache.st_ino)
		stat(home_cache("."), &cache);
	return !is_rundir(entry->path) && !holds_tree_places(entry->path) &&
	       !(entry->status.st_ino == cache.st_ino && entry->status.st_dev == cache.st_dev);
}
