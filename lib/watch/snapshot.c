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
survey_path(const struct survey *survey, const char *file)
{
	return *file == '/' ? copy_string(file) : strf("%s/%s", survey->pack, file);
}

/* A key that ends in '/' stands for the names in a folder. Any other that leads to one says only where. */
static char *
stamp(const struct survey *survey, const char *key)
{
	char *path = survey_path(survey, key), *mark;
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
note(struct survey *survey, const char *key)
{
	char *mark = stamp(survey, key);

	json_set_string(survey->stamps, key, mark);
	free(mark);
}

static void
note_with_folders(struct survey *survey, const char *file)
{
	note(survey, file);
	while (*file != '/' && !same(file, ".")) {
		file = path_parent(file);
		const char *folder = strf("%s/", file);
		if (json_has(survey->stamps, folder))
			break;
		note(survey, folder);
	}
}

static void
note_path(struct survey *survey, const char *path)
{
	const char *within = path_within(path, survey->pack);

	note_with_folders(survey, !within ? path : *within ? within : ".");
}

static void
note_entry(const struct tree_entry *entry, void *survey)
{
	note_path(survey, entry->path);
}

struct survey
survey_retake(const struct survey *old)
{
	struct survey survey = {old->pack, old->named, json_new_object(), json_new_object()};
	struct list files = pack_files(survey.pack);

	LIST_EACH (file, files)
		json_set_flag(survey.members, file, true);
	/* Workflows run even where git ignores them. */
	list_extend(&files, catalog_discover(survey.pack).files.items);
	LIST_EACH (file, files)
		note_with_folders(&survey, file);
	LIST_EACH (path, survey.named) {
		struct tree contents = assets_in(path);
		contents.survives_signals = true;
		note_path(&survey, path);
		tree_walk(contents, note_entry, &survey);
	}
	return survey;
}

void
survey_free(struct survey *survey)
{
	json_free(survey->stamps);
	json_free(survey->members);
}

static struct list
named_by_plan(const char *pack)
{
	struct list named = {0};

	list_extend(&named, WORDS(strf("%s/" CONFIG_FILE, pack), strf("%s/" REFERENCES, pack)));
	for (const char *const *key = WORDS("config_file", "custom"); *key; key++)
		if (json_string(plan(), *key))
			list_add(&named, copy_string(json_string(plan(), *key)));
	JSON_EACH (input, json_get(plan(), "inputs"))
		list_add(&named, copy_string(json_as_string(input)));
	JSON_EACH (workflow, json_get(plan(), "workflows"))
		list_add(&named, strf("%s/%s", pack, json_string(workflow, "file")));
	return named;
}

struct survey
survey_begin(void)
{
	const char *pack = copy_string(plan_pack("dir"));

	return survey_retake(&(struct survey){pack, .named = named_by_plan(pack)});
}

void
survey_follow_plan(struct survey *survey)
{
	struct list named = named_by_plan(survey->pack);

	if (same(list_join(&named, "\n"), list_join(&survey->named, "\n")))
		return;
	struct survey before = survey_retake(survey);
	survey->named = named;
	struct survey after = survey_retake(survey);
	JSON_EACH_KEY (key, mark, before.stamps)
		if (!json_has(after.stamps, key))
			json_object_object_del(survey->stamps, key);
	JSON_EACH_KEY (key, mark, after.stamps)
		if (!json_has(before.stamps, key) && !json_has(after.members, key))
			json_set(survey->stamps, key, json_share(mark));
	survey_free(&before);
	survey_free(&after);
}

static bool
differs(const struct survey *one, const struct survey *other, const char *key)
{
	return !ends_with(key, "/") &&
	       (!same(json_string_or(one->stamps, key, ""), json_string_or(other->stamps, key, "")) ||
	        json_has(one->members, key) != json_has(other->members, key));
}

struct list
survey_compare(const struct survey *before, const struct survey *after)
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
survey_seems_outdated(const struct survey *survey)
{
	bool outdated = false;

	JSON_EACH_KEY (key, mark, survey->stamps) {
		char *now = stamp(survey, key);
		outdated |= !same(now, json_as_string(mark));
		free(now);
	}
	return outdated;
}

/* In a child, whose exit frees what surveying allocates: this is asked for hours on end. */
bool
survey_is_outdated(const struct survey *survey)
{
	int status = 0;

	wake_on_children();
	pid_t child = fork();
	if (child == 0) {
		wake_reset();
		/* If it fails, the survey that follows says why. */
		msg_log_to("/dev/null");
		dup2(file_open_log("/dev/null"), STDERR_FILENO);
		struct survey now = survey_retake(survey);
		_exit(survey_compare(survey, &now).count > 0);
	}
	while (child > 0 && waitpid(child, &status, WNOHANG) == 0) {
		if (wake_stop_signal())
			kill(child, SIGKILL);
		wake_poll(NULL, 0, clock_now() + 1);
	}
	return child < 0 || status != 0;
}
