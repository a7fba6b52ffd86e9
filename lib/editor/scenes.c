#include "editor/scenes.h"

#include "base/file.h"
#include "base/text.h"
#include "browser/scene.h"
#include "run/plan.h"
#include "run/rundir.h"

/* NULL for a prompt that gave nothing to show. */
static json *
scene_of_workflow(const struct planned_workflow *workflow)
{
	struct verdict verdict = verdict_of(workflow->name);
	json *history = json_load(job_path(workflow->name, "history.json"));
	const json *entry = json_get(history, verdict.prompt_id);
	json *scene = NULL;

	if (workflow->format == WORKFLOW_EDITOR || json_count(json_get(entry, "outputs"))) {
		scene = scene_of(workflow, false);
		json_set_string(scene, "origin", workflow->file);
		json_carry(scene, entry, "outputs");
		json_carry(scene, entry, "meta");
		json_set(scene, "files", scene_files(workflow->name, verdict.outputs));
	}
	json_free(verdict.document);
	json_free(history);
	return scene;
}

void
scenes_each(void (*take)(json *, void *), void *context)
{
	struct list pictured = plan_pictured(), smoked = folder_names(run_path(NODE_OUTPUTS));

	LIST_EACH (name, pictured) {
		const struct planned_workflow *workflow = plan_workflow(name);
		json *scene = json_flag(workflow->document, "excluded") ? NULL : scene_of_workflow(workflow);
		if (json_string(scene, "workflow"))
			take(scene, context);
		json_free(scene);
	}
	LIST_EACH (name, smoked) {
		json *scene = json_load(run_path(NODE_OUTPUTS "/%s/scene.json", name));
		if (scene)
			take(scene, context);
		json_free(scene);
	}
}
