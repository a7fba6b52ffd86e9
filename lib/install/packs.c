#include "install/packs.h"

#include <string.h>

#include "base/file.h"
#include "base/git.h"
#include "base/secret.h"
#include "base/text.h"
#include "base/toml.h"
#include "base/tree.h"
#include "install/archive.h"
#include "install/source.h"
#include "run/pack_files.h"
#include "run/plan.h"

#define SETTINGS_FILE "comfy-env.toml"
#define DEPENDENCIES_FILE "comfy-env-root.toml"

struct pack {
	struct packs *all;
	const char *folder;
};

static char *
shown_name(const struct pack *pack, const char *file)
{
	return strf("%s/%s", path_base(pack->folder), file);
}

/* NULL when the pack has no such file. */
static json *
load(const struct pack *pack, const char *file)
{
	const char *path = strf("%s/%s", pack->folder, file);
	char *error = NULL;
	json *document = file_exists(path) ? toml_load(path, &error) : NULL;

	if (error)
		die(EXIT_USAGE, "%s: %s; mend the file", shown_name(pack, file), error);
	return document;
}

static void
note_settings(const struct tree_entry *entry, void *context)
{
	const struct pack *pack = context;

	if (!same(entry->name, SETTINGS_FILE))
		return;
	json *settings = load(pack, entry->relative);
	struct list cuda_packages = json_strings(json_get(json_get(settings, "cuda"), "packages"));
	LIST_EACH (package, cuda_packages)
		list_add(&pack->all->cuda_packages, package);
	if (!same(entry->relative, SETTINGS_FILE))
		return;
	JSON_EACH_KEY (name, value, json_get(settings, "env_vars")) {
		if (!*name || strchr(name, '=') || json_is_object(value) || json_is_array(value))
			die(EXIT_USAGE, "%s: [env_vars] \"%s\" cannot be a variable; write NAME = \"value\"",
			    shown_name(pack, SETTINGS_FILE), name);
		json_set_string(pack->all->env_vars, name,
		                json_as_string(value) ? json_as_string(value) : json_text(value));
		secret_add_variable(name, json_string(pack->all->env_vars, name));
	}
}

static const char *
first_string(const json *object, const char *const *keys)
{
	while (*keys && !json_string(object, *keys))
		keys++;
	return *keys ? json_string(object, *keys) : NULL;
}

static void take_in(struct pack pack);

/* Its folder is named as a clone would be. One that is there already is not fetched again, which ends cycles.
 */
static void
place_dependency(const struct pack *dependant, const char *name, json *wish)
{
	const char *source =
	    json_is_object(wish) ? first_string(wish, WORDS("repo", "github")) : json_as_string(wish);

	if (!source || !(git_is_remote(source) || *source == '/'))
		die(EXIT_USAGE, "%s: %s names no repository; write %s = \"owner/repo\", or a git URL",
		    shown_name(dependant, DEPENDENCIES_FILE), name, name);
	const char *folder = strf("%s/%s", path_parent(dependant->folder), git_repository_name(source));
	if (file_exists(folder))
		return;
	struct cache_entry entry =
	    source_from_remote(source, first_string(wish, WORDS("commit", "tag", "branch")));
	tree_copy((struct tree){.root = source_tree(&entry)}, folder, SHARE_NONE);
	cache_close(&entry);
	take_in((struct pack){dependant->all, folder});
}

static void
take_in(struct pack pack)
{
	const json *needs = load(&pack, DEPENDENCIES_FILE);

	for (const char *const *table = WORDS("node_reqs", "node_packs"); *table; table++)
		JSON_EACH_KEY (name, wish, json_get(needs, *table))
			place_dependency(&pack, name, wish);
	tree_walk((struct tree){.root = pack.folder}, note_settings, &pack);
	list_add(&pack.all->folders, pack.folder);
}

struct packs
packs_place(const char *custom_nodes)
{
	struct packs packs = {.env_vars = json_new_object()};
	const char *original = plan()->pack.dir, *folder = strf("%s/%s", custom_nodes, plan()->pack.name);

	if (!is_folder(original))
		die(EXIT_USAGE, "the pack's folder %s is gone; run ct-init again", original);
	struct list files = plan_tests_release() ? archive_files() : pack_files(original);
	if (plan_tests_release())
		archive_unpack(&files, folder);
	else
		pack_copy(original, &files, folder);
	take_in((struct pack){&packs, folder});
	return packs;
}
