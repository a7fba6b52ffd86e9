#include "install/models.h"

#include <unistd.h>

#include "base/cli.h"
#include "base/file.h"
#include "base/home.h"
#include "base/sys_files.h"
#include "base/text.h"
#include "install/assets.h"
#include "install/cache.h"
#include "run/plan.h"
#include "run/rundir.h"

/* Without mounts, files up to the first size are copied, until they add up to the second. */
#define SMALL_BYTES ((off_t)(4 * MIB))
#define ALL_SMALL_BYTES ((off_t)(256 * MIB))

struct linking {
	const char *into;
	struct list writable; /* folders that a mount must not hide */
	json *places;
	struct protection protection;
	off_t copied, cloned;
};

/* What a run writes to, and other mounts, which one above them would not cover. */
static struct list
writable_folders(void)
{
	struct list folders = sys_mount_points();
	const char *temporary = environment("TMPDIR");

	list_extend(&folders,
	            WORDS(strf("%s/.", rundir()), strf("%s/.", home_cache(".")), tree_place_path("."),
	                  strf("%s/.", path_absolute(temporary ? temporary : "/tmp"))));
	return folders;
}

/* Note it as a place to protect, unless one holds it. If it cannot be one, its contents get their turn. */
static void
note_place(struct linking *linking, const char *real)
{
	for (const char *above = real; !same(above, "/"); above = path_parent(above))
		if (json_has(linking->places, above))
			return;
	LIST_EACH (folder, linking->writable)
		if (path_within(folder, real) && !same(folder, real))
			return;
	json_set_flag(linking->places, real, true);
	list_add(&linking->protection.places, real);
}

/* Packs rewrite these as a matter of course. */
static bool
is_setting(const struct tree_entry *entry)
{
	return any_word(ends_with, entry->name, WORDS(".json", ".yaml", ".yml", ".toml", ".txt", ".py"));
}

/* Without mounts a link is safe from Python alone, so a file gets a copy wherever that is cheap. */
static bool
copy_cheaply(struct linking *linking, const struct tree_entry *entry, const char *to)
{
	off_t size = entry->status.st_size;

	if (sys_clone_file(entry->path, to)) {
		linking->cloned += size;
		return true;
	}
	if (size > SMALL_BYTES || linking->copied + size > ALL_SMALL_BYTES)
		return false;
	file_copy(entry->path, to);
	linking->copied += size;
	return true;
}

static void
link_model(const struct tree_entry *entry, void *context)
{
	struct linking *linking = context;
	const char *to = strf("%s/%s", linking->into, entry->relative), *real = path_absolute(entry->path);
	struct stat status;

	if (S_ISDIR(entry->status.st_mode)) {
		note_place(linking, real);
		folder_make(to);
	}
	if (!S_ISREG(entry->status.st_mode) || lstat(to, &status) == 0)
		return;
	bool readable = access(real, R_OK) == 0;
	if (readable && is_setting(entry)) {
		file_copy(entry->path, to);
	} else if (!readable || overlay_is_possible() || !copy_cheaply(linking, entry, to)) {
		if (symlink(entry->path, to) < 0)
			die(EXIT_TOOL, "cannot write %s:", to);
		note_place(linking, real);
		list_add(&linking->protection.models, real);
	}
}

struct protection
models_link(const char *comfyui)
{
	const char *models = plan()->models;

	if (!models)
		return (struct protection){0};
	if (access(models, R_OK | X_OK) != 0)
		die(EXIT_USAGE, "cannot read %s, which --models names:", models);
	struct linking linking = {strf("%s/models", comfyui), writable_folders(),
	                          .places = json_new_object()};
	note_place(&linking, models);
	tree_walk(assets_in(models), link_model, &linking);
	cache_note_clones(rundir_workspace(), (double)linking.cloned);
	return linking.protection;
}
