#include "install/comfyui.h"

#include <fnmatch.h>
#include <string.h>

#include "base/file.h"
#include "base/git.h"
#include "base/text.h"
#include "base/tree.h"
#include "base/version.h"
#include "install/archive.h"
#include "install/source.h"
#include "install/task.h"
#include "run/plan.h"
#include "run/rundir.h"

/* Where a ComfyUI in use collects its owner's things, and the few things that it ships in those places. */
static const char *const owners_places[] = {
    "custom_nodes/*",         "models/*", "input/*", "output/*", "temp", "user", "web_custom_versions",
    "extra_model_paths.yaml", ".*",       NULL};
static const char *const shipped[] = {"custom_nodes/websocket_image_save.py", "input/example.png",
                                      "models/configs/*.yaml", "models/*/put_*_here", NULL};

static bool
matches(const char *path, const char *const *patterns)
{
	while (*patterns && fnmatch(*patterns, path, 0) != 0)
		patterns++;
	return *patterns != NULL;
}

/* ComfyUI keeps each of its empty model folders in git with a file put_..._here. */
static bool
is_standard_model_folder(const struct tree_entry *entry)
{
	if (fnmatch("models/*", entry->relative, FNM_PATHNAME) != 0)
		return false;
	struct list names = folder_names(entry->path);
	LIST_EACH (name, names)
		if (starts_with(name, "put_"))
			return true;
	return same(entry->name, "configs");
}

static bool
is_comfyuis(const struct tree_entry *entry)
{
	if (matches(entry->relative, owners_places))
		return matches(entry->relative, shipped) || is_standard_model_folder(entry);
	if (!S_ISDIR(entry->status.st_mode))
		return true;
	return entry_is_users(entry) && !file_exists(strf("%s/pyvenv.cfg", entry->path));
}

static bool
is_source_of_comfyuis(const struct tree_entry *entry)
{
	return !same(entry->name, "__pycache__") && is_comfyuis(entry);
}

static bool
is_bytecode(const struct tree_entry *entry)
{
	return (S_ISDIR(entry->status.st_mode) || ends_with(entry->name, ".pyc")) && is_comfyuis(entry);
}

static const char *
read_version(const char *folder)
{
	struct buf text = {0};

	file_read(strf("%s/comfyui_version.py", folder), MIB, &text);
	const char *assignment = strstr(buf_text(&text), "__version__");
	struct list parts = text_split(assignment ? assignment : "", "\"'");
	return parts.count > 1 ? parts.items[1] : NULL;
}

static void
need_main(const char *folder, const char *source)
{
	if (!file_exists(strf("%s/main.py", folder)))
		die(EXIT_USAGE, "%s has no main.py, so it is not ComfyUI; name another with --comfyui",
		    source);
}

static struct cache_entry
source_from_plain_tree(const char *folder, const char *version)
{
	struct tree tree = {folder, .follow_links = true, .wanted = is_source_of_comfyuis};
	const char *actual = read_version(folder);

	need_main(folder, folder);
	if (version && !same(version + (*version == 'v'), actual))
		die(EXIT_USAGE,
		    "%s is no git repository and holds ComfyUI %s, not %s; name a repository with "
		    "--comfyui, or pass --comfyui-version latest",
		    folder, actual ? actual : "of an unknown version", version);
	struct cache_entry entry =
	    cache_open(cache_folder(CACHE_SOURCES, strf("%s\n%s", folder, tree_fingerprint(tree))));
	if (!entry.record) {
		cache_reset(&entry);
		tree_copy(tree, source_tree(&entry), SHARE_NONE);
		cache_publish(&entry, json_new_object());
	}
	return entry;
}

static const char *
oldest_admitted(const char *source)
{
	const char *constraint = json_string(json_get(json_get(archive_manifest(), "tool"), "comfy"),
	                                     "requires-comfyui"),
	           *oldest = NULL;
	struct capture tags = {0};

	if (!constraint || !constraint_is_valid(constraint))
		die(EXIT_USAGE, "the oldest ComfyUI is not known; give pyproject.toml a line such as "
		                "requires-comfyui = \">=0.3.64\" under [tool.comfy]");
	if (git_run(NULL, source, WORDS("ls-remote", "--tags", "--refs", "--", git_url(source)),
	            task_timeout(), &tags) != 0)
		die(*source == '/' ? EXIT_USAGE : EXIT_TOOL, "cannot list the releases of %s: git %s: %s",
		    git_public(source), tags.ending, text_last_lines(buf_text(&tags.err), 1));
	struct list lines = text_split(buf_text(&tags.out), "\n");
	LIST_EACH (line, lines) {
		const char *tag = path_base(line);
		if (*tag == 'v' && version_is_plain(tag + 1) && constraint_admits(constraint, tag) &&
		    (!oldest || version_compare(tag, oldest) < 0))
			oldest = tag;
	}
	if (!oldest)
		die(EXIT_USAGE, "%s has no release that requires-comfyui = \"%s\" admits", git_public(source),
		    constraint);
	return oldest;
}

static struct cache_entry
fetch(const char *source, const char *version)
{
	if (same(version, "oldest"))
		version = oldest_admitted(source);
	/* ComfyUI also has a tag of this name, years old. */
	if (same(version, "latest"))
		version = NULL;
	if (*source != '/')
		return source_from_remote(source, version);
	if (file_exists(strf("%s/.git", source)) || is_folder(strf("%s/objects/pack", source)))
		return source_from_repository(source, version);
	return source_from_plain_tree(source, version);
}

struct comfyui
comfyui_lay_out(const char *folder)
{
	const char *source = plan()->comfyui_source ? plan()->comfyui_source : "";

	file_remove(folder);
	struct cache_entry entry = fetch(source, plan()->comfyui_version);
	need_main(source_tree(&entry), git_public(source));
	tree_copy((struct tree){source_tree(&entry), .wanted = is_comfyuis}, folder, SHARE_NONE);
	cache_close(&entry);
	for (const char *const *name = WORDS("custom_nodes", "input", "output", "models"); *name; name++)
		folder_make(strf("%s/%s", folder, *name));
	return (struct comfyui){folder, entry.folder, read_version(folder),
	                        json_string(entry.record, "commit")};
}

void
comfyui_compile(const struct comfyui *comfyui, const char *python, const char *cache_tag)
{
	/* A file that does not compile is for the boot to complain about, if it is ever imported. */
	static const char script[] =
	    "import compileall, re\n"
	    "compileall.compile_dir('.', quiet=2, workers=0, rx=re.compile('^./tests'))";
	const char *sign = strf("__pycache__/main.%s.pyc", cache_tag);

	if (file_exists(strf("%s/%s", comfyui->folder, sign)))
		return;
	struct cache_entry entry = cache_open(comfyui->original);
	if (entry.record) {
		task_run((struct task){
		    .doing = "compiling ComfyUI",
		    .command = {.argv = WORDS(python, "-I", "-c", script), .folder = source_tree(&entry)},
		    .fault = EXIT_TOOL,
		});
		tree_copy((struct tree){source_tree(&entry), .wanted = is_bytecode}, comfyui->folder,
		          SHARE_NONE);
	}
	cache_close(&entry);
}

void
comfyui_copy_bare(const struct comfyui *comfyui, const char *into)
{
	tree_copy((struct tree){comfyui->folder, .wanted = is_comfyuis}, into, SHARE_NONE);
}
