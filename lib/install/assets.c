#include "install/assets.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "run/plan.h"
#include "run/rundir.h"

/* Hidden entries are some tool's bookkeeping, such as .git, or the .cache that a download writes to. */
static bool
is_asset(const struct tree_entry *entry)
{
	return *entry->name != '.' && tree_is_users(entry);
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
	struct list inputs = json_strings(json_get(plan(), "inputs"));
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
	struct list inputs = json_strings(json_get(plan(), "inputs"));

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

/* Packs rewrite the small files beside the weights, and a write would follow a link. */
static bool
is_editable(const struct tree_entry *entry)
{
	const char *const *suffix = WORDS(".json", ".yaml", ".yml", ".txt", ".py");

	while (*suffix && !ends_with(entry->name, *suffix))
		suffix++;
	return *suffix && S_ISREG(entry->status.st_mode);
}

static void
link_model(const struct tree_entry *entry, void *models)
{
	char *to = strf("%s/%s", (const char *)models, entry->relative);

	if (S_ISDIR(entry->status.st_mode))
		folder_make(to);
	else if (is_editable(entry) && !file_exists(to))
		file_copy(entry->path, to);
	else if (symlink(entry->path, to) < 0 && errno != EEXIST)
		die(EXIT_TOOL, "cannot write %s:", to);
	free(to);
}

void
assets_link_models(const char *comfyui)
{
	const char *models = json_string(plan(), "models");

	if (!models)
		return;
	if (access(models, R_OK | X_OK) != 0)
		die(EXIT_USAGE, "cannot read %s, which --models names:", models);
	tree_walk(assets_in(models), link_model, strf("%s/models", comfyui));
}
