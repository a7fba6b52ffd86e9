#include "protect/overlay.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/sys_files.h"
#include "base/text.h"
#include "run/rundir.h"

#define VENV_LAYER WORKSPACE_PROTECTION "/venv"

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
	const char *layer = workspace_path(WORKSPACE_PROTECTION "/attempt"),
	           *folder = strf("%s/folder", layer);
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
overlay_is_possible(void)
{
	static bool tried, can;

	if (!tried)
		can = try_mounting();
	tried = true;
	return can;
}

bool
overlay_mount_venv(void)
{
	return sys_private_mounts() &&
	       mount_overlay(workspace_path(WORKSPACE_VENV), workspace_path(VENV_LAYER));
}

/* A single file can have no overlay, nor can every file system. */
void
overlay_mount_model(const char *place)
{
	const char *layer =
	    workspace_path(strf(WORKSPACE_PROTECTION "/models/%s", text_digest(place, strlen(place))));

	if (file_exists(place) && !(is_folder(place) && mount_overlay(place, layer)) &&
	    !sys_mount_read_only(place))
		die(EXIT_TOOL, "cannot protect %s from the pack's writes:", place);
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
overlay_apply_changes(void)
{
	if (is_folder(workspace_path(WORKSPACE_VENV)))
		apply(workspace_path(VENV_LAYER "/changes"), workspace_path(WORKSPACE_VENV));
	file_remove(workspace_path(VENV_LAYER));
}
