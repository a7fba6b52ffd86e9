#include "run/stand_in_files.h"

#include <string.h>

#include "base/cli.h"
#include "base/file.h"
#include "base/home.h"
#include "base/text.h"
#include "base/tree.h"
#include "run/installation.h"
#include "run/placed_files.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "run/stub.h"

#define SUFFIX ".outline"

static const char *
outline_folder(void)
{
	return strf("%s/outlines", plan()->pack.dir);
}

static void
note_file(const struct tree_entry *entry, void *files)
{
	if (S_ISREG(entry->status.st_mode))
		list_add(files, copy_string(entry->relative));
}

static struct list
files_below(const char *folder)
{
	struct list files = {0};

	if (folder && is_folder(folder))
		tree_walk((struct tree){folder, .follow_links = true}, note_file, &files);
	return files;
}

static const struct list *
committed(void)
{
	static struct list files;
	static bool is_known;

	if (!is_known)
		files = files_below(outline_folder());
	is_known = true;
	return &files;
}

static const struct list *
real_models(void)
{
	static struct list files;

	if (!files.count)
		files = files_below(plan()->models);
	return &files;
}

/* A list's choice is a path below one of the folders of models/. */
static bool
has_choice(const struct list *files, const char *choice)
{
	LIST_EACH (file, *files)
		if (ends_with(file, choice) && strlen(file) > strlen(choice) &&
		    file[strlen(file) - strlen(choice) - 1] == '/')
			return true;
	return false;
}

bool
choice_is_outline(const char *choice)
{
	return committed()->count && has_choice(committed(), strf("%s" SUFFIX, choice)) &&
	       !choice_is_real_model(choice);
}

bool
choice_is_real_model(const char *choice)
{
	return has_choice(real_models(), choice);
}

/* The user may keep it in a subfolder. */
static bool
has_real_file(const char *relative)
{
	LIST_EACH (file, *real_models())
		if (starts_with(file, strf("%s/", path_parent(relative))) &&
		    same(path_base(file), path_base(relative)))
			return true;
	return false;
}

/* A config or a tokenizer, in the folder of one model. */
static bool
is_companion(const char *relative)
{
	const char *slash = strchr(relative, '/'), *second = slash ? strchr(slash + 1, '/') : NULL;
	const char *model = copy_bytes(relative, (size_t)((second ? second : slash) - relative) + 1);

	LIST_EACH (file, *committed())
		if (starts_with(file, model) && ends_with(file, SUFFIX))
			return true;
	return false;
}

/* The others are found by their names, when the pack asks for them. */
static const char *
target_of(const char *relative)
{
	if (!contains(relative, "/") || starts_with(relative, "hub/") || has_real_file(relative))
		return NULL;
	if (!starts_with(relative, "pack/"))
		return strf("models/%s", relative);
	return strf("custom_nodes/%s/%s", path_base(installation_need()->pack_dir),
	            relative + strlen("pack/"));
}

static void
add_committed(json *files, const char *relative)
{
	bool is_outline = ends_with(relative, SUFFIX);
	const char *source = strf("%s/%s", outline_folder(), relative);
	const char *target =
	    target_of(copy_bytes(relative, strlen(relative) - (is_outline ? strlen(SUFFIX) : 0)));

	if (target && is_outline)
		json_set_string(json_set(placed_files_add(files, target), "stub",
		                         stub_new(STUB_OWN, NULL, path_base(target))),
		                "outline", source);
	else if (target && is_companion(relative))
		json_set_string(placed_files_add(files, target), "source", source);
}

char *
hub_cache(void)
{
	const char *endpoint = environment("HF_ENDPOINT");

	return home_cache(
	    strf(HUB_CACHES "/%s", endpoint ? text_digest(endpoint, strlen(endpoint)) : "default"));
}

json *
stand_in_files_add(json *files, bool is_for_cases)
{
	json *settings = json_new_with("outlines", outline_folder());

	LIST_EACH (relative, *committed())
		add_committed(files, relative);
	json_set_string(settings, "hub_cache", hub_cache());
	json_set_string(settings, "model_list", strf("%s/" MODEL_LIST, rundir_workspace()));
	json_set_flag(settings, "is_offline", plan()->offline);
	json_set_number(settings, "download_megabytes", plan()->download_megabytes);
	json_set_flag(settings, "is_for_cases", is_for_cases);
	json_set(placed_files_add(files, ".ct-stand-ins.json"), "document", settings);
	return files;
}
