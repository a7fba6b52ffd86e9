#include "run/pack_files.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/git.h"
#include "base/home.h"
#include "base/json.h"
#include "base/text.h"
#include "run/rundir.h"
#include "run/tree_place.h"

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

static bool
holds(const char *folder, const char *name)
{
	char *path = strf("%s/%s", folder, name);
	bool found = file_exists(path);

	free(path);
	return found;
}

static bool
is_environment(const char *folder)
{
	return holds(folder, "pyvenv.cfg") || holds(folder, "conda-meta");
}

/* git is spared the walk of those at the top, which --watch would repeat at every look. */
static struct list
listing_arguments(const char *folder)
{
	struct list arguments = {0}, names = folder_names(folder);

	list_extend(&arguments, WORDS(LIST_FILES));
	LIST_EACH (name, names) {
		char *path = strf("%s/%s", folder, name);
		if (!strpbrk(name, "*?[\\") && is_environment(path))
			list_add(&arguments, strf("--exclude=/%s", name));
		free(path);
		free((char *)name);
	}
	free(names.items);
	/* `python -m venv .` makes the folder itself one. */
	if (is_environment(folder))
		list_extend(&arguments, WORDS("--exclude=/pyvenv.cfg", "--exclude=/lib/python*/",
		                              "--exclude=/lib64", "--exclude=/bin/python*",
		                              "--exclude=/bin/pip*", "--exclude=/bin/[Aa]ctivate*"));
	return arguments;
}

/* Paths, each followed by a NUL. A submodule or a nested repository is a single entry. */
static struct buf
ask_git(const char *folder)
{
	struct capture own = {0}, borrowed = {0};
	struct list listing = listing_arguments(folder), borrowing = {0};

	/* A repository says nothing of a folder that it ignores, and "./" of a submodule's. */
	if (git_run(folder, NULL, listing.items, TIMEOUT_SECONDS, &own) == 0 && own.out.length &&
	    !same(own.out.data, "./"))
		return own.out;
	list_extend(&borrowing, WORDS("--git-dir", empty_repository(), "--work-tree=."));
	list_extend(&borrowing, listing.items);
	if (git_run(folder, NULL, borrowing.items, TIMEOUT_SECONDS, &borrowed) != 0)
		die(EXIT_TOOL, "cannot list the files of %s: git %s: %s", folder, borrowed.ending,
		    text_last_lines(borrowed.err.data, 1));
	return borrowed.out;
}

/* Only the folders below top count. answers is {folder: whether it is one}, since each holds many files. */
static bool
lies_in_foreign_folder(char *path, const char *top, json *answers)
{
	bool inside = false;

	for (char *slash = path + strlen(top); !inside && (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		if (!json_has(answers, path))
			json_set_flag(answers, path,
			              is_rundir(path) || is_environment(path) || holds_tree_places(path));
		inside = json_flag(answers, path);
		*slash = '/';
	}
	return inside;
}

static void
collect(const char *pack, const char *folder, struct list *files)
{
	struct buf names = ask_git(folder);
	const char *previous = NULL;
	json *answers = json_new_object();

	for (size_t at = 0; at < names.length; at += strlen(names.data + at) + 1) {
		const char *name = names.data + at;
		char *path = strf("%s/%.*s", folder, (int)strlen(name) - ends_with(name, "/"), name);
		struct stat status;
		/* During a merge, git names a conflicted file once for each side. */
		if (same(path, previous) || lstat(path, &status) < 0 ||
		    lies_in_foreign_folder(path, pack, answers) ||
		    (!S_ISREG(status.st_mode) && is_environment(path))) {
			free(path);
			continue;
		}
		previous = path;
		if (S_ISDIR(status.st_mode) && file_exists(strf("%s/.git", path)))
			collect(pack, path, files);
		else if (S_ISREG(status.st_mode) || S_ISLNK(status.st_mode))
			list_add(files, path_within(path, pack));
	}
	json_free(answers);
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

struct list
pack_empty_submodules(const char *folder)
{
	struct list empty = {0};
	struct capture said = {0};

	if (!holds(folder, ".gitmodules") || !find_program("git"))
		return empty;
	/* Each answer is a key, a newline, the path and a NUL. */
	git_run(folder, NULL,
	        WORDS("config", "-z", "--file", ".gitmodules", "--get-regexp", "^submodule\\..*\\.path$"),
	        TIMEOUT_SECONDS, &said);
	for (size_t at = 0; at < said.out.length; at += strlen(said.out.data + at) + 1) {
		const char *newline = strchr(said.out.data + at, '\n');
		const char *path = newline ? strf("%s/%s", folder, newline + 1) : NULL;
		if (path && is_folder(path) && !folder_names(path).count)
			list_add(&empty, newline + 1);
	}
	return empty;
}

struct list
pack_untracked(const char *folder, const struct list *files)
{
	json *tracked = json_new_object();
	struct capture said = {0};
	struct list untracked = {0};

	if (files->count)
		git_run(folder, NULL, WORDS("ls-files", "-z", "--recurse-submodules"), TIMEOUT_SECONDS,
		        &said);
	for (size_t at = 0; at < said.out.length; at += strlen(said.out.data + at) + 1)
		json_set_flag(tracked, said.out.data + at, true);
	LIST_EACH (file, *files) {
		/* Through a link to a folder, a tracked file has a second path. */
		const char *real = path_within(path_absolute(strf("%s/%s", folder, file)), folder);
		if (json_has(tracked, "__init__.py") && !json_has(tracked, file) && holds(folder, file) &&
		    real && !json_has(tracked, real))
			list_add(&untracked, file);
	}
	return untracked;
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

bool
pack_has_scripts(const char *folder)
{
	struct list files = pack_files(folder);

	LIST_EACH (file, files)
		if (ends_with(file, ".js"))
			return true;
	return false;
}
