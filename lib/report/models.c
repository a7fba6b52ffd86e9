#include "report/models.h"

#include <fnmatch.h>

#include "base/file.h"
#include "base/tree.h"
#include "run/installation.h"
#include "run/placed_files.h"
#include "run/rundir.h"

/* ComfyUI comes with these. */
static bool
is_placeholder(const struct tree_entry *entry)
{
	return fnmatch("put_*_here", entry->name, 0) == 0 ||
	       fnmatch("configs/*.yaml", entry->relative, FNM_PATHNAME) == 0;
}

static void
list_model(const struct tree_entry *entry, void *files)
{
	if (!S_ISREG(entry->status.st_mode) || is_placeholder(entry))
		return;
	json *file = json_add(files, json_new_object());
	json_set_string(file, "path", entry->relative);
	json_set_number(file, "size_bytes", (double)entry->status.st_size);
}

void
models_record(void)
{
	const char *tree = installation_of(rundir())->comfyui_dir;

	/* The tree that a moved run names may by now be that of a later run. */
	if (!tree || !is_folder(tree) || !path_within(path_absolute(tree), rundir_tree_place()))
		return;
	placed_files_set(NULL);
	json *models = json_new_object();
	tree_walk((struct tree){.root = strf("%s/models", tree), .follow_links = true}, list_model,
	          json_set(models, "files", json_new_array()));
	json_save(run_path("models.json"), models);
}
