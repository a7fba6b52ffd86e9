#include "install/update.h"

#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/text.h"
#include "install/assets.h"
#include "run/pack_files.h"
#include "run/plan.h"

static bool
holds_any(const char *folder, const struct list *members)
{
	LIST_EACH (file, *members)
		if (path_within(file, folder) && file_exists(strf("%s/%s", plan()->pack.dir, file)))
			return true;
	return same(folder, ".");
}

/* A link in the copy may lead to the user's own files. */
static bool
is_behind_link(const char *path)
{
	return !same(path_absolute(path_parent(path)), path_parent(path));
}

/* It goes by whole seconds and size, which a quick edit may leave as they were. */
static void
remove_bytecode(const char *path)
{
	const char *folder = strf("%s/__pycache__", path_parent(path)), *file = path_base(path);
	struct list names = folder_names(folder);

	LIST_EACH (name, names)
		if (strncmp(name, file, strcspn(file, ".") + 1) == 0 &&
		    !is_behind_link(strf("%s/%s", folder, name)))
			file_remove(strf("%s/%s", folder, name));
}

/* Whether the copy had it. */
static bool
remove_installed(const char *path)
{
	struct stat status;

	if (is_behind_link(path) || lstat(path, &status) < 0 || S_ISDIR(status.st_mode))
		return false;
	file_remove(path);
	remove_bytecode(path);
	return true;
}

const char *
update_files(const struct installation *facts, const struct list *files)
{
	const char *copy = path_absolute(facts->pack_dir), *input = assets_lost_input();
	struct list members = pack_files(plan()->pack.dir), present = {0};

	if (plan_tests_release())
		return "an edit may change what the archive has";
	/* It may have replaced a file of ComfyUI's, or of install.py's. */
	if (input)
		return strf("the input %s is gone", input);
	LIST_EACH (file, *files)
		if (remove_installed(strf("%s/%s", copy, file)) && !holds_any(path_parent(file), &members))
			return strf("the folder %s has no files left", path_parent(file));
	LIST_EACH (file, *files) {
		if (!list_has(&members, file))
			continue;
		if (is_behind_link(strf("%s/%s", copy, file)))
			return strf("%s is installed behind a link", file);
		list_add(&present, file);
	}
	pack_copy(plan()->pack.dir, &present, copy);
	assets_copy_inputs(facts->comfyui_dir);
	return NULL;
}
