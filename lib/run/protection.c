#include "run/protection.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/cli.h"
#include "base/file.h"
#include "base/home.h"
#include "base/json.h"
#include "base/sys_files.h"
#include "base/text.h"
#include "run/plan.h"
#include "run/rundir.h"

/* In the workspace. The record lies beside the Python module that reads it too. */
#define FOLDER "protection"
#define STARTUP FOLDER "/startup"
#define RECORD STARTUP "/protection.json"
#define VENV_LAYER FOLDER "/venv"
#define PYTHONPATH "PYTHONPATH="

static char *
in_workspace(const char *name)
{
	return strf("%s/%s", rundir_workspace(), name);
}

static bool
mount_overlay(const char *folder, const char *layer)
{
	const char *changes = strf("%s/changes", layer), *work = strf("%s/work", layer);

	file_remove(work);
	folder_make(work);
	folder_make(changes);
	return sys_mount_overlay(folder, changes, work);
}

/* In a child, since the attempt cannot be undone. */
static bool
try_mounting(void)
{
	const char *layer = in_workspace(FOLDER "/attempt"), *folder = strf("%s/folder", layer);
	const char *inner = strf("%s/inner", folder);
	int status = 1;

	file_remove(layer);
	folder_make(inner);
	folder_make(strf("%s/changes", layer));
	folder_make(strf("%s/work", layer));
	pid_t child = fork();
	/* Replacing a folder takes all that an overlay needs of the file system below it. */
	if (child == 0)
		_exit(!(sys_private_mounts() &&
		        sys_mount_overlay(folder, strf("%s/changes", layer), strf("%s/work", layer)) &&
		        rmdir(inner) == 0 && mkdir(inner, 0777) == 0));
	while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR)
		continue;
	file_remove(layer);
	return status == 0;
}

bool
protection_can_mount(void)
{
	static bool tried, can;

	if (!tried)
		can = try_mounting();
	tried = true;
	return can;
}

static bool
mount_venv(void)
{
	return mount_overlay(in_workspace(WORKSPACE_VENV), in_workspace(VENV_LAYER));
}

bool
protection_mount_venv(void)
{
	msg_on_death(NULL);
	return sys_private_mounts() && mount_venv();
}

/* An overlay notes a removal as a character device. */
static void
apply(const char *changes, const char *folder)
{
	struct list names = folder_names(changes);

	LIST_EACH (name, names) {
		const char *from = strf("%s/%s", changes, name), *to = strf("%s/%s", folder, name);
		struct stat change, old;
		if (lstat(from, &change) < 0)
			die(EXIT_TOOL, "cannot read %s:", from);
		if (S_ISDIR(change.st_mode)) {
			if (lstat(to, &old) == 0 && (!S_ISDIR(old.st_mode) || sys_overlay_replaces(from)))
				file_remove(to);
			folder_make(to);
			chmod(from, change.st_mode | S_IRWXU);
			apply(from, to);
			continue;
		}
		file_remove(to);
		if (!S_ISCHR(change.st_mode) && rename(from, to) < 0)
			die(EXIT_TOOL, "cannot write %s:", to);
	}
}

void
protection_apply_changes(void)
{
	if (is_folder(in_workspace(WORKSPACE_VENV)))
		apply(in_workspace(VENV_LAYER "/changes"), in_workspace(WORKSPACE_VENV));
	file_remove(in_workspace(VENV_LAYER));
}

void
protection_clear(void)
{
	protection_apply_changes();
	file_remove(in_workspace(FOLDER));
}

void
protection_save(const struct protection *protection)
{
	if (!protection->venv && !protection->models.count)
		return;
	json *record = json_new_object();
	json_set_flag(record, "mounts", protection_can_mount());
	json_set_string(record, "workspace", path_absolute(rundir_workspace()));
	json_set_string(record, "venv",
	                protection->venv ? path_absolute(in_workspace(WORKSPACE_VENV)) : NULL);
	json_set(record, "places", json_new_strings(&protection->places));
	json_set(record, "models", json_new_strings(&protection->models));
	file_copy(home_data("server/copy_on_write.py"), in_workspace(STARTUP "/sitecustomize.py"));
	json_save(in_workspace(RECORD), record);
}

/* The Python module slows every Python a little, so it is left out where an overlay does all its work. */
static void
add_startup_module(const json *record, struct list *env)
{
	const char *others = environment("PYTHONPATH");

	if (!record || (json_flag(record, "mounts") && !json_count(json_get(record, "models"))))
		return;
	LIST_EACH (setting, *env)
		if (starts_with(setting, PYTHONPATH))
			others = setting + strlen(PYTHONPATH);
	list_add(env, others && *others ? strf(PYTHONPATH "%s:%s", in_workspace(STARTUP), others)
	                                : strf(PYTHONPATH "%s", in_workspace(STARTUP)));
}

/* A single file can have no overlay, nor can every file system. */
static void
mount_place(const char *place)
{
	const char *layer = in_workspace(strf(FOLDER "/models/%s", text_digest(place, strlen(place))));

	if (file_exists(place) && !(is_folder(place) && mount_overlay(place, layer)) &&
	    !sys_mount_read_only(place))
		die(EXIT_TOOL, "cannot protect %s from the pack's writes:", place);
}

void
protection_enter(struct list *env)
{
	static bool mounted;
	json *record = json_load(in_workspace(RECORD));

	if (!mounted && json_flag(record, "mounts")) {
		if (!sys_private_mounts() || (json_string(record, "venv") && !mount_venv()))
			die(EXIT_TOOL, "cannot mount as ct-install could; run it again from here:");
		JSON_EACH (place, json_get(record, "places"))
			mount_place(json_as_string(place));
		mounted = true;
	}
	add_startup_module(record, env);
	json_free(record);
}

static const json *
saved_record(void)
{
	return plan_is_attached() ? NULL : json_load(in_workspace(RECORD));
}

void
protection_join(pid_t keeper)
{
	if (json_flag(saved_record(), "mounts") && !sys_join_mounts(keeper))
		die(EXIT_TOOL, "cannot share the server's view of the environment and the models:");
}

void
protection_add_settings(struct list *env)
{
	add_startup_module(saved_record(), env);
}
