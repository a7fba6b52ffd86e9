#include "watch/snapshot.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/sys.h"
#include "base/text.h"
#include "base/wake.h"
#include "install/assets.h"
#include "plan/catalog.h"
#include "plan/planner.h"
#include "run/job.h"
#include "run/pack_files.h"
#include "run/plan.h"

char *
snapshot_path(const struct snapshot *snapshot, const char *file)
{
	return *file == '/' ? copy_string(file) : strf("%s/%s", snapshot->pack, file);
}

/* A key that ends in '/' stands for the names in a folder. Any other that leads to one says only where. */
static char *
stamp(const struct snapshot *snapshot, const char *key)
{
	char *path = snapshot_path(snapshot, key), *mark;
	struct stat status;

	if (stat(path, &status) < 0) {
		mark = copy_string("");
	} else if (S_ISDIR(status.st_mode) && !ends_with(key, "/")) {
		mark = path_absolute(path);
	} else {
		struct timespec written = sys_modified(&status);
		mark = strf("%lld.%ld %lld %llu %o", (long long)written.tv_sec, written.tv_nsec,
		            (long long)status.st_size, (unsigned long long)status.st_ino,
		            (unsigned)status.st_mode);
	}
	free(path);
	return mark;
}

static void
note(struct snapshot *snapshot, const char *key)
{
	char *mark = stamp(snapshot, key);

	json_set_string(snapshot->stamps, key, mark);
	free(mark);
}

static void
note_with_folders(struct snapshot *snapshot, const char *file)
{
	note(snapshot, file);
	while (*file != '/' && !same(file, ".")) {
		file = path_parent(file);
		const char *folder = strf("%s/", file);
		if (json_has(snapshot->stamps, folder))
			break;
		note(snapshot, folder);
	}
}

static void
note_path(struct snapshot *snapshot, const char *path)
{
	const char *within = path_within(path, snapshot->pack);

	note_with_folders(snapshot, !within ? path : *within ? within : ".");
}

static void
note_entry(const struct tree_entry *entry, void *snapshot)
{
	note_path(snapshot, entry->path);
}

struct snapshot
snapshot_retake(const struct snapshot *old)
{
	struct snapshot snapshot = {old->pack, old->named, json_new_object(), json_new_object()};
	struct list files = pack_files(snapshot.pack);

	LIST_EACH (file, files)
		json_set_flag(snapshot.members, file, true);
	/* These run even where git ignores them. */
	list_extend(&files, catalog_of_usual_places(snapshot.pack).files.items);
	LIST_EACH (file, files)
		note_with_folders(&snapshot, file);
	LIST_EACH (path, snapshot.named) {
		struct tree contents = assets_in(path);
		contents.survives_signals = true;
		note_path(&snapshot, path);
		tree_walk(contents, note_entry, &snapshot);
	}
	return snapshot;
}

void
snapshot_free(struct snapshot *snapshot)
{
	json_free(snapshot->stamps);
	json_free(snapshot->members);
}

static struct list
named_by_plan(const char *pack)
{
	struct list named = {0};

	list_extend(&named, WORDS(strf("%s/" CONFIG_FILE, pack), strf("%s/" REFERENCES, pack)));
	if (plan()->config_file)
		list_add(&named, plan()->config_file);
	if (plan()->custom)
		list_add(&named, plan()->custom);
	JSON_EACH (input, plan()->inputs)
		list_add(&named, copy_string(json_as_string(input)));
	WORKFLOW_EACH (workflow, plan())
		list_add(&named, strf("%s/%s", pack, workflow->file));
	return named;
}

struct snapshot
snapshot_begin(void)
{
	const char *pack = copy_string(plan()->pack.dir);

	return snapshot_retake(&(struct snapshot){pack, .named = named_by_plan(pack)});
}

void
snapshot_follow_plan(struct snapshot *snapshot)
{
	struct list named = named_by_plan(snapshot->pack);

	if (same(list_join(&named, "\n"), list_join(&snapshot->named, "\n")))
		return;
	struct snapshot before = snapshot_retake(snapshot);
	snapshot->named = named;
	struct snapshot after = snapshot_retake(snapshot);
	JSON_EACH_KEY (key, mark, before.stamps)
		if (!json_has(after.stamps, key))
			json_object_object_del(snapshot->stamps, key);
	JSON_EACH_KEY (key, mark, after.stamps)
		if (!json_has(before.stamps, key) && !json_has(after.members, key))
			json_set(snapshot->stamps, key, json_share(mark));
	snapshot_free(&before);
	snapshot_free(&after);
}

static bool
differs(const struct snapshot *one, const struct snapshot *other, const char *key)
{
	return !ends_with(key, "/") &&
	       (!same(json_string_or(one->stamps, key, ""), json_string_or(other->stamps, key, "")) ||
	        json_has(one->members, key) != json_has(other->members, key));
}

struct list
snapshot_compare(const struct snapshot *before, const struct snapshot *after)
{
	struct list files = {0};

	JSON_EACH_KEY (key, mark, after->stamps)
		if (differs(before, after, key))
			list_add(&files, copy_string(key));
	JSON_EACH_KEY (key, mark, before->stamps)
		if (!json_has(after->stamps, key) && differs(before, after, key))
			list_add(&files, copy_string(key));
	return files;
}

bool
snapshot_seems_outdated(const struct snapshot *snapshot, bool (*counts)(const char *))
{
	bool outdated = false;

	JSON_EACH_KEY (key, mark, snapshot->stamps) {
		if (counts && !counts(key))
			continue;
		char *now = stamp(snapshot, key);
		outdated |= !same(now, json_as_string(mark));
		free(now);
	}
	return outdated;
}

/* In a child, whose exit frees what surveying allocates: this is asked for hours on end. */
bool
snapshot_is_outdated(const struct snapshot *snapshot)
{
	int status = 0;

	wake_on_children();
	pid_t child = fork();
	if (child == 0) {
		wake_reset();
		/* If it fails, the snapshot that follows says why. */
		msg_log_to("/dev/null");
		dup2(file_open_log("/dev/null"), STDERR_FILENO);
		struct snapshot now = snapshot_retake(snapshot);
		_exit(snapshot_compare(snapshot, &now).count > 0);
	}
	while (child > 0 && waitpid(child, &status, WNOHANG) == 0) {
		if (wake_stop_signal())
			kill(child, SIGKILL);
		wake_poll(NULL, 0, clock_now() + 1);
	}
	return child < 0 || status != 0;
}
