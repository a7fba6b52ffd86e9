#include "plan/packfiles.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/home.h"
#include "base/text.h"
#include "plan/git.h"
#include "run/rundir.h"

#define TIMEOUT_SECONDS 300
#define LIST_FILES "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--exclude=__pycache__"

/* With this, git applies the .gitignore files of any folder. */
static const char *
empty_repository(void)
{
	static const char head[] = "ref: refs/heads/none\n";
	char *repository = home_cache("empty.git"), *head_file = strf("%s/HEAD", repository);

	if (!file_exists(head_file)) {
		folder_make(strf("%s/objects", repository));
		folder_make(strf("%s/refs", repository));
		file_write(head_file, head, strlen(head));
	}
	return repository;
}

/* Paths, each followed by a NUL. A submodule or a nested repository is a single entry. */
static struct buf
ask_git(const char *folder)
{
	struct capture own = {0}, borrowed = {0};

	/* A repository says nothing of a folder that it ignores, and "./" of a submodule's. */
	if (git_run(folder, NULL, WORDS(LIST_FILES), TIMEOUT_SECONDS, &own) == 0 && own.out.length &&
	    !same(own.out.data, "./"))
		return own.out;
	if (git_run(folder, NULL, WORDS("--git-dir", empty_repository(), "--work-tree=.", LIST_FILES),
	            TIMEOUT_SECONDS, &borrowed) != 0)
		die(EXIT_TOOL, "cannot list the files of %s: git %s: %s", folder, borrowed.ending,
		    text_last_lines(borrowed.err.data, 1));
	return borrowed.out;
}

/* The folders that path shares with the last one found to be outside are not looked at again. */
static bool
lies_in_rundir(char *path, const char *last_outside)
{
	bool inside = false;

	for (char *slash = path; !inside && (slash = strchr(slash + 1, '/'));) {
		if (strncmp(path, last_outside, (size_t)(slash - path) + 1) == 0)
			continue;
		*slash = '\0';
		inside = is_rundir(path);
		*slash = '/';
	}
	return inside;
}

static void
collect(const char *pack, const char *folder, struct list *files)
{
	struct buf names = ask_git(folder);
	const char *last_outside = strf("%s/", path_parent(folder));

	if (same(folder, pack))
		last_outside = strf("%s/", pack);
	for (size_t at = 0; at < names.length; at += strlen(names.data + at) + 1) {
		const char *name = names.data + at;
		char *path = strf("%s/%.*s", folder, (int)strlen(name) - ends_with(name, "/"), name);
		struct stat status;
		/* During a merge, git names a conflicted file once for each side. */
		if (same(path, last_outside) || lstat(path, &status) < 0 ||
		    lies_in_rundir(path, last_outside)) {
			free(path);
			continue;
		}
		last_outside = path;
		if (S_ISDIR(status.st_mode) && file_exists(strf("%s/.git", path)))
			collect(pack, path, files);
		else if (S_ISREG(status.st_mode) || S_ISLNK(status.st_mode))
			list_add(files, path_within(path, pack));
	}
	buf_free(&names);
}

struct list
pack_files(const char *folder)
{
	struct list files = {0};

	collect(folder, folder, &files);
	list_sort(&files);
	return files;
}

static void
copy_link(const char *folder, const char *file, const char *to)
{
	char *resolved = realpath(strf("%s/%s", folder, file), NULL);
	struct buf target = {0};

	if (!resolved)
		return;
	const char *within = path_within(resolved, path_absolute(folder));
	for (const char *slash = file; within && (slash = strchr(slash, '/')); slash++)
		buf_printf(&target, "../");
	buf_printf(&target, "%s", !within ? resolved : *within ? within : ".");
	folder_make(path_parent(to));
	file_remove(to);
	if (symlink(target.data, to) < 0)
		die(EXIT_TOOL, "cannot write %s:", to);
}

void
pack_copy(const char *folder, const struct list *files, const char *into)
{
	folder_make(into);
	LIST_EACH (file, *files) {
		char *from = strf("%s/%s", folder, file), *to = strf("%s/%s", into, file);
		struct stat status;
		if (lstat(from, &status) == 0 && S_ISLNK(status.st_mode))
			copy_link(folder, file, to);
		else
			file_copy(from, to);
		free(from);
		free(to);
	}
}
