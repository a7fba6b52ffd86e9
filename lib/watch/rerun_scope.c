#include "watch/rerun_scope.h"

#include "base/file.h"
#include "base/text.h"
#include "graph/workflow_file.h"
#include "plan/catalog.h"
#include "plan/planner.h"
#include "plan/search.h"
#include "run/installation.h"
#include "run/job.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "watch/ignored.h"

/* Past this, naming the files is no quicker than copying the pack. */
#define MOST_FILES 200

static bool
always_installs(const char *file)
{
	if (any_word(same, path_base(file),
	             WORDS("requirements.txt", "install.py", "pyproject.toml", CONFIG_FILE, "comfy-env.toml",
	                   "comfy-env-root.toml")))
		return true;
	return *file == '/' || same(strf("%s/%s", plan()->pack.dir, file), plan()->config_file);
}

/* Before or after the edit, and never other JSON: that is data, which any node may read. */
static bool
is_workflow(const char *file, const struct list *usual)
{
	const char *path = strf("%s/%s", plan()->pack.dir, file);
	struct list formats = {0};

	/* A picture that holds a workflow may be an input as well. */
	WORKFLOW_EACH (planned, plan())
		if (same(planned->file, file) && ends_with(file, ".json"))
			list_add(&formats, workflow_format_name(planned->format));
	/* A duplicate was a workflow too. */
	JSON_EACH (entry, json_get(plan()->document, "left_out"))
		if (same(json_string(entry, "file"), file) && ends_with(file, ".json") &&
		    json_has(entry, "same_as"))
			list_add(&formats, workflow_format_name(WORKFLOW_API));
	if (formats.count || list_has(usual, file) || search_is_json_workflow(path)) {
		struct workflow_file now = workflow_load(path);
		list_add(&formats, workflow_format_name(now.format));
		buf_free(&now.text);
	}
	return !list_has(&formats, workflow_format_name(WORKFLOW_OTHER)) &&
	       (list_has(&formats, workflow_format_name(WORKFLOW_EDITOR)) ||
	        list_has(&formats, workflow_format_name(WORKFLOW_API)));
}

static enum rerun_scope
reach_of_file(const char *file, const struct list *usual, const struct installation *installed)
{
	if (always_installs(file))
		return RERUN_INSTALLATION;
	if (path_within(file, REFERENCES) && !is_code(file))
		return RERUN_REFERENCES;
	if (is_workflow(file, usual))
		return RERUN_WORKFLOWS;
	LIST_EACH (folder, installed->built_folders)
		if (starts_with(file, folder))
			return RERUN_INSTALLATION;
	if (ends_with(file, ".py"))
		return RERUN_PYTHON;
	return installed->reads_pack_files ? RERUN_INSTALLATION : RERUN_FILES;
}

enum rerun_scope
rerun_scope_of(const struct list *files)
{
	if (files->count > MOST_FILES)
		return RERUN_INSTALLATION;
	struct list usual = catalog_of_usual_places(plan()->pack.dir).files;
	const struct installation *install = installation_of(rundir());
	enum rerun_scope furthest = RERUN_WORKFLOWS;

	LIST_EACH (file, *files) {
		enum rerun_scope scope = reach_of_file(file, &usual, install);
		furthest = scope > furthest ? scope : furthest;
	}
	return furthest;
}
