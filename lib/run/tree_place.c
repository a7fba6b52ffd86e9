#include "run/tree_place.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/cli.h"
#include "base/disk.h"
#include "base/file.h"
#include "base/secret.h"
#include "base/text.h"

/* A place is TEMPORARY/ct-UID/runs/DIGEST. It ends as a workspace does, which references rely on. */
#define PLACES "runs"
/* The links from a workspace to its place, and back. */
#define TO_PLACE "place"
#define TO_WORKSPACE "workspace"

static bool
has_dot(const char *path)
{
	return strchr(path, '.') != NULL;
}

static char *
user_folder_name(void)
{
	static char *name;

	return name ? name : (name = strf("ct-%lu", (unsigned long)geteuid()));
}

/* Where the user's own folder may be, best first. */
static struct list
user_folders(void)
{
	const char *chosen = environment("TMPDIR");
	struct list temporary = {0}, folders = {0};

	if (chosen && is_folder(chosen) && !has_dot(path_absolute(chosen)))
		list_add(&temporary, chosen);
	else
		list_extend(&temporary, WORDS("/var/tmp", "/tmp"));
	LIST_EACH (folder, temporary)
		list_add(&folders, strf("%s/%s", path_absolute(folder), user_folder_name()));
	return folders;
}

/* Anyone can guess the name, and put a link or a folder there first. */
static bool
is_private(const char *folder)
{
	struct stat status;

	return lstat(folder, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
	       !(status.st_mode & (S_IRWXG | S_IRWXO));
}

bool
holds_tree_places(const char *folder)
{
	return same(path_base(folder), user_folder_name()) && is_private(folder);
}

/* Packs bring libraries and programs, and temporary folders are often mounted noexec. */
static bool
allows_programs(const char *folder)
{
	const char *probe = strf("%s/executable", folder);
	int fd = open(probe, O_WRONLY | O_CREAT | O_CLOEXEC, S_IRWXU);

	return fd >= 0 && close(fd) == 0 && access(probe, X_OK) == 0;
}

static const char *
usable_user_folder(void)
{
	struct list folders = user_folders();

	LIST_EACH (folder, folders) {
		if (has_dot(folder) || disk_is_nearly_full(path_parent(folder)))
			continue;
		mkdir(folder, S_IRWXU);
		if (is_private(folder) && allows_programs(folder))
			return folder;
	}
	return NULL;
}

static char *
linked_place(const char *workspace)
{
	return link_target(strf("%s/" TO_PLACE, workspace));
}

static bool
is_intact(const char *place)
{
	return *place && is_private(path_parent(path_parent(place))) && is_folder(place);
}

static void
make_link(const char *target, const char *folder, const char *name)
{
	const char *path = strf("%s/%s", folder, name);

	folder_make(folder);
	if (!same(link_target(path), target) && symlink(target, path) < 0)
		die(EXIT_TOOL, "cannot write %s:", path);
}

bool
tree_place_make(const char *workspace)
{
	const char *folder = has_dot(workspace) ? usable_user_folder() : NULL;
	const char *place =
	    folder ? strf("%s/" PLACES "/%s", folder, text_digest(workspace, strlen(workspace))) : "";

	if (!same(linked_place(workspace), place))
		tree_place_remove(workspace);
	if (!folder)
		return !has_dot(workspace);
	secret_exempt(place);
	/* In this order, so that it never looks like an orphan. */
	make_link(place, workspace, TO_PLACE);
	make_link(workspace, place, TO_WORKSPACE);
	return true;
}

char *
tree_place(const char *workspace)
{
	char *place = linked_place(workspace);

	return is_intact(place) ? place : path_absolute(workspace);
}

bool
tree_place_is_lost(const char *workspace)
{
	const char *place = linked_place(workspace);

	return *place && !is_intact(place);
}

/* Out of the way at once, in case a new run of that workspace is starting. */
static void
discard(const char *place)
{
	const char *doomed = strf("%s.old", place);

	file_remove(doomed);
	if (rename(place, doomed) == 0)
		file_remove(doomed);
}

void
tree_place_remove(const char *workspace)
{
	const char *place = linked_place(workspace);

	if (is_intact(place))
		discard(place);
	file_remove(strf("%s/" TO_PLACE, workspace));
}

void
tree_place_remove_orphans(void)
{
	struct list folders = user_folders();

	LIST_EACH (folder, folders) {
		struct list names =
		    is_private(folder) ? folder_names(strf("%s/" PLACES, folder)) : (struct list){0};
		LIST_EACH (name, names) {
			const char *place = strf("%s/" PLACES "/%s", folder, name),
			           *workspace = link_target(strf("%s/" TO_WORKSPACE, place));
			if (ends_with(name, ".old"))
				file_remove(place);
			else if (*workspace && !same(linked_place(workspace), place))
				discard(place);
		}
	}
}
