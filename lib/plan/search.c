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

/* Stricter than workflow_load, which takes any graph of nodes and links for a damaged workflow. */
static bool
is_surely_workflow(const char *path)
{
	struct workflow_file file = workflow_load(path);
	json *document = json_parse(buf_text(&file.text), file.text.length, NULL);
	bool found = file.format == WORKFLOW_EDITOR ? has_drawn_node(document) : has_prompt_node(document);

	json_free(document);
	buf_free(&file.text);
	free(file.error);
	return found;
}

/* Installed packages, a Python environment, a copy of ComfyUI, or what ct wrote. */
static bool
is_foreign(const char *path)
{
	if (any_word(same, path_base(path), WORDS("node_modules", "site-packages", REFERENCES)))
		return true;
	for (const char *const *mark = WORDS("pyvenv.cfg", "conda-meta", "comfyui_version.py"); *mark; mark++)
		if (file_exists(strf("%s/%s", path, *mark)))
			return true;
	return is_rundir(path);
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
		const char *extension = strrchr(name, '.');
		struct stat status;
		bool visible = *name != '.' && lstat(entry, &status) == 0;
		if (visible && S_ISDIR(status.st_mode))
			search_folder(search, strf("%s/%s", folder, name));
		else if (visible && extension && !strcasecmp(extension, ".json") && is_surely_workflow(entry))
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
