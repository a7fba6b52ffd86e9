#include "base/home.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"

static const char *programs_folder = ".";

/* The last component stays unresolved: a virtual environment's python is a link. */
static char *
executable(const char *path)
{
	if (access(path, X_OK) != 0 || is_folder(path))
		return NULL;
	return strf("%s/%s", path_absolute(path_parent(path)), path_base(path));
}

static char *
find_among(const struct list *folders, const char *name)
{
	LIST_EACH (folder, *folders) {
		char *found = executable(strf("%s/%s", folder, name));
		if (found)
			return found;
	}
	return NULL;
}

char *
find_fetched_program(const char *name)
{
	struct list folders = {0};

	list_add(&folders, strf("%s/../.tools/bin", programs_folder));
	list_add(&folders, strf("%s/../share/ct/bin", programs_folder));
	return find_among(&folders, name);
}

char *
find_program(const char *name)
{
	const char *path = getenv("PATH");

	if (strchr(name, '/'))
		return executable(name);
	struct list folders = text_split(path ? path : "/usr/bin:/bin", ":");
	char *found = find_among(&folders, name);
	return found ? found : find_fetched_program(name);
}

char *
need_program(const char *name)
{
	char *found = find_program(name);

	if (!found)
		die(EXIT_TOOL, "cannot find %s; install it, or run `make setup` in ct's source", name);
	return found;
}

void
home_locate(const char *argv0)
{
	const char *self = find_program(argv0);

	if (self)
		programs_folder = path_parent(path_absolute(self));
}

char *
home_program(const char *name)
{
	return strf("%s/%s", programs_folder, name);
}

char *
home_data(const char *name)
{
	char *prefix = path_parent(programs_folder);
	char *installed = strf("%s/share/ct/%s", prefix, name),
	     *in_checkout = strf("%s/lib/share/%s", prefix, name);

	if (file_exists(installed))
		return installed;
	if (!file_exists(in_checkout))
		die(EXIT_TOOL, "%s is missing; install ct again", installed);
	return in_checkout;
}

void
home_read(const char *name, struct buf *into)
{
	const char *path = home_data(name);

	if (!file_read(path, MIB, into))
		die(EXIT_TOOL, "cannot read %s:", path);
}

static const char *const roots[][2] = {{"CT_CACHE", ""}, {"XDG_CACHE_HOME", "/ct"}, {"HOME", "/.cache/ct"}};

bool
home_has_cache(void)
{
	for (size_t i = 0; i < COUNT(roots); i++) {
		const char *root = getenv(roots[i][0]);
		if (root && *root)
			return true;
	}
	return false;
}

char *
home_cache(const char *name)
{
	for (size_t i = 0; i < COUNT(roots); i++) {
		const char *root = getenv(roots[i][0]);
		if (root && *root)
			return path_absolute(strf("%s%s/%s", root, roots[i][1], name));
	}
	die(EXIT_TOOL, "HOME is not set; name a cache folder in CT_CACHE");
}

char *
home_workspace(const char *run)
{
	return home_cache(strf("runs/%s", text_digest(run, strlen(run))));
}
