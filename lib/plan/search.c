#include "plan/search.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/json.h"
#include "base/text.h"
#include "graph/workflow_file.h"
#include "run/job.h"
#include "run/pack_files.h"
#include "run/rundir.h"

struct search {
	const char *pack;
	json *entered; /* {absolute path: true} */
	struct list files;
};

static bool
has_drawn_node(const json *document)
{
	JSON_EACH (node, json_get(document, "nodes"))
		if (json_string(node, "type") && json_has(node, "pos"))
			return true;
	return false;
}

static bool
has_prompt_node(const json *document)
{
	JSON_EACH_KEY (id, node, document)
		if (json_string(node, "class_type") && json_is_object(json_get(node, "inputs")))
			return true;
	return false;
}

static bool
has_extension(const char *file, const char *extension)
{
	return strrchr(file, '.') && !strcasecmp(strrchr(file, '.'), extension);
}

bool
search_is_picture(const char *file)
{
	return has_extension(file, ".png");
}

/* Spares the parsing of vocabularies, locales and other data. */
static bool
has_workflow_keys(const char *text)
{
	return (contains(text, "\"class_type\"") && contains(text, "\"inputs\"")) ||
	       (contains(text, "\"nodes\"") && contains(text, "\"pos\""));
}

/* Stricter than workflow_load, which takes any graph of nodes and links for a damaged workflow. */
struct sighting
search_look_at(const char *path)
{
	struct workflow_file file = {.format = WORKFLOW_OTHER};
	struct buf bytes = {0};

	if (search_is_picture(path))
		file = workflow_load(path);
	else if (has_extension(path, ".json") && file_read(path, WORKFLOW_MAX_BYTES, &bytes) &&
	         has_workflow_keys(buf_text(&bytes)))
		file = workflow_parse(bytes.data, bytes.length);
	struct sighting seen = {.is_api = file.format == WORKFLOW_API,
	                        .is_damaged = bytes.length && file.format == WORKFLOW_UNREADABLE};
	json *document = file.text.length ? json_parse(file.text.data, file.text.length, NULL) : NULL;

	if (seen.is_api ? has_prompt_node(document) : has_drawn_node(document))
		seen.workflow = json_share(document);
	json_free(document);
	buf_free(&bytes);
	buf_free(&file.text);
	free(file.error);
	return seen;
}

bool
search_is_json_workflow(const char *path)
{
	json *workflow = search_is_picture(path) ? NULL : search_look_at(path).workflow;
	bool found = workflow != NULL;

	json_free(workflow);
	return found;
}

static bool
holds_any(const char *folder, const char *const *names)
{
	for (; *names; names++)
		if (file_exists(strf("%s/%s", folder, *names)))
			return true;
	return false;
}

/* Installed packages, a Python environment, a copy of ComfyUI, or what ct wrote. */
static bool
is_foreign(const char *path)
{
	return any_word(same, path_base(path), WORDS("node_modules", "site-packages", REFERENCES)) ||
	       holds_any(path, WORDS("pyvenv.cfg", "conda-meta", "comfyui_version.py")) || is_rundir(path) ||
	       json_has(json_load(strf("%s/site.json", path)), "ct_site");
}

/* A submodule that has no Python at its top may well be the pack's examples. */
static bool
is_vendored(const char *path)
{
	return any_word(same, text_lower(path_base(path)),
	                WORDS("vendor", "_vendor", "vendored", "third_party", "third-party", "thirdparty",
	                      "3rdparty", "custom_nodes")) ||
	       holds_any(path, WORDS("pyproject.toml", "setup.py")) ||
	       (holds_any(path, WORDS(".git")) && holds_any(path, WORDS("__init__.py")));
}

/* answers is {folder: the result}, since each is asked about once for every file in it. */
static bool
is_own_folder(const char *pack, const char *folder, json *answers)
{
	if (same(folder, "."))
		return true;
	if (!json_has(answers, folder)) {
		const char *path = strf("%s/%s", pack, folder);
		json_set_flag(answers, folder,
		              *path_base(folder) != '.' &&
		                  is_own_folder(pack, path_parent(folder), answers) && !is_foreign(path) &&
		                  !is_vendored(path));
	}
	return json_flag(answers, folder);
}

struct list
search_own_files(const char *pack)
{
	struct list all = pack_files(pack), own = {0};
	json *answers = json_new_object();

	LIST_EACH (file, all)
		if (*path_base(file) != '.' && is_own_folder(pack, path_parent(file), answers))
			list_add(&own, file);
	json_free(answers);
	return own;
}

/* A link to a folder is not followed: it may lead in a circle, or to the whole disk. */
static void
search_folder(struct search *search, const char *folder)
{
	const char *path = path_absolute(strf("%s/%s", search->pack, folder));

	if (json_has(search->entered, path) || is_foreign(path))
		return;
	json_set_flag(search->entered, path, true);
	struct list names = folder_names(path);
	LIST_EACH (name, names) {
		char *entry = strf("%s/%s", path, name);
		struct stat status;
		bool visible = *name != '.' && lstat(entry, &status) == 0;
		if (visible && S_ISDIR(status.st_mode))
			search_folder(search, strf("%s/%s", folder, name));
		else if (visible && search_is_json_workflow(entry))
			list_add(&search->files, strf("%s/%s", folder, name));
		free(entry);
	}
}

struct list
search_for_workflows(const char *pack, const struct list *folders)
{
	struct search search = {.pack = path_absolute(pack), .entered = json_new_object()};
	struct list names = folder_names(pack);

	LIST_EACH (name, names)
		LIST_EACH (folder, *folders)
			/* At the top a link is followed, unless the pack lies where it leads. */
			if (!strcasecmp(name, folder) &&
			    !path_within(search.pack, path_absolute(strf("%s/%s", pack, name))))
				search_folder(&search, name);
	json_free(search.entered);
	return search.files;
}
