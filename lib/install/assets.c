#include "install/assets.h"

#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "run/plan.h"
#include "run/rundir.h"

/* Hidden entries are some tool's bookkeeping, such as .git, or the .cache that a download writes to. */
static bool
is_asset(const struct tree_entry *entry)
{
	return *entry->name != '.' && entry_is_users(entry);
}

struct tree
assets_in(const char *folder)
{
	return (struct tree){folder, .follow_links = true, .wanted = is_asset};
}

static void
name_input(const struct tree_entry *entry, void *names)
{
	json_set_flag(names, strf("%s%s", entry->relative, S_ISDIR(entry->status.st_mode) ? "/" : ""), true);
}

static json *
input_names(void)
{
	struct list inputs = json_strings(plan()->inputs);
	json *names = json_new_object();

	LIST_EACH (input, inputs)
		if (is_folder(input))
			tree_walk(assets_in(input), name_input, names);
		else if (file_exists(input))
			json_set_flag(names, path_base(input), true);
	return names;
}

static char *
copied_inputs(void)
{
	return strf("%s/inputs.json", rundir_workspace());
}

const char *
assets_lost_input(void)
{
	const json *names = input_names();

	JSON_EACH_KEY (name, copied, json_load(copied_inputs()))
		if (!json_has(names, name))
			return name;
	return NULL;
}

void
assets_copy_inputs(const char *comfyui)
{
	struct list inputs = json_strings(plan()->inputs);

	json_save(copied_inputs(), input_names());
	LIST_EACH (input, inputs) {
		if (access(input, R_OK) != 0)
			die(EXIT_USAGE, "cannot read %s, which [test] inputs names:", input);
		if (is_folder(input))
			tree_copy(assets_in(input), strf("%s/input", comfyui), SHARE_NONE);
		else
			file_copy(input, strf("%s/input/%s", comfyui, path_base(input)));
	}
}
