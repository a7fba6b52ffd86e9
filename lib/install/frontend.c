#include "install/frontend.h"

#include <ctype.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "base/tree.h"
#include "install/cache.h"
#include "install/python.h"
#include "install/task.h"
#include "run/plan.h"
#include "run/rundir.h"

#define METADATA_PREFIX "comfyui_frontend_package-"
#define METADATA_SUFFIX ".dist-info"
#define PAGES "comfyui_frontend_package/static"
#define REMEDY "choose a frontend_version that the package index has"

/* As the package spells it: 1.50 installs 1.50.0. */
static const char *
version_in(const char *folder)
{
	struct list names = folder_names(folder);

	LIST_EACH (name, names)
		if (starts_with(name, METADATA_PREFIX) && ends_with(name, METADATA_SUFFIX))
			return copy_bytes(name + strlen(METADATA_PREFIX),
			                  strlen(name) - strlen(METADATA_PREFIX METADATA_SUFFIX));
	return NULL;
}

static void
fetch(struct cache_entry *entry, const char *requirement, const char *python)
{
	const char *unpacked = strf("%s/package", entry->folder), *doing = strf("installing %s", requirement);
	struct list argv = uv_pip("install", python);
	json *record = json_new_object();

	say("%s", doing);
	cache_reset(entry);
	list_extend(&argv, WORDS("--no-deps", "--only-binary=:all:", "--target", unpacked, requirement));
	task_run((struct task){doing, {argv.items, .folder = "/"}, EXIT_USAGE, REMEDY});
	if (!file_exists(strf("%s/" PAGES "/index.html", unpacked)))
		die(EXIT_USAGE, "%s has no index.html; choose another frontend_version", requirement);
	json_set_string(record, "version", version_in(unpacked));
	cache_publish(entry, record);
}

void
frontend_install(struct installation *install)
{
	const char *wish = plan()->frontend_version;
	const char *python = install->python, *copy = strf("%s/frontend", rundir_workspace());

	if (!wish)
		return;
	const char *requirement =
	    strf(FRONTEND_PACKAGE "==%s",
	         same(wish, "latest") ? uv_newest(WORDS(FRONTEND_PACKAGE), python, REMEDY) : wish);
	struct cache_entry entry =
	    cache_open(cache_folder(CACHE_SOURCES, strf("%s\n%s", requirement, uv_circumstances())));
	if (!entry.record || plan()->fresh)
		fetch(&entry, requirement, python);
	/* A copy, since some packs write among the frontend's files. */
	file_remove(copy);
	tree_copy((struct tree){.root = strf("%s/package/" PAGES, entry.folder)}, copy, SHARE_NONE);
	cache_close(&entry);
	install->frontend_version = json_string(entry.record, "version");
	list_extend(&install->server_args, WORDS("--front-end-root", copy));
}

/* Its value is OWNER/REPOSITORY@VERSION, and the version may be a word such as latest. */
static const char *
version_in_option(const char *value)
{
	const char *at = value ? strrchr(value, '@') : NULL, *version = at ? at + 1 + (at[1] == 'v') : "";

	return isdigit((unsigned char)*version) ? version : NULL;
}

const char *
frontend_of_server(const json *system)
{
	struct list argv = json_strings(json_get(system, "argv"));

	LIST_EACH (word, argv)
		if (starts_with(word, "--front-end-root"))
			return NULL;
	for (size_t i = 0; i < argv.count; i++)
		if (starts_with(argv.items[i], "--front-end-version"))
			return version_in_option(argv.items[i + !strchr(argv.items[i], '=')]);
	JSON_EACH (package, json_get(system, "comfy_package_versions"))
		if (same(json_string(package, "name"), FRONTEND_PACKAGE))
			return json_string(package, "installed");
	return NULL;
}
