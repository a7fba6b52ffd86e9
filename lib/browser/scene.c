#include "browser/scene.h"

#include "base/text.h"
#include "browser/browser.h"
#include "run/job.h"
#include "run/need.h"
#include "run/rundir.h"

json *
scene_of(const struct planned_workflow *workflow, bool as_converted)
{
	const char *name = workflow->name;
	json *scene = json_new_object();

	json_set_string(scene, "name", workflow->name);
	json_set_string(scene, "format", workflow_format_name(workflow->format));
	browser_attach_file(scene, "workflow", job_path(name, "workflow.json"));
	if (as_converted)
		browser_attach_file(scene, "extra_data", job_path(name, "extra_data.json"));
	return scene;
}

json *
scene_files(const char *workflow, const json *outputs)
{
	json *files = json_extend(json_new_array(), outputs),
	     *supply = json_load(job_path(workflow, "supply.json"));

	JSON_EACH (file, json_get(supply, "files"))
		if (json_has(file, "view"))
			json_add(files, json_share(json_get(file, "view")));
	json_free(supply);
	return files;
}

void
scene_add_ending(json *scene, const struct verdict *verdict, const json *history_entry)
{
	json_set_string(scene, "prompt_id", verdict->prompt_id);
	json_carry(scene, history_entry, "outputs");
	json_carry(scene, history_entry, "meta");
	if (json_count(verdict->stand_ins))
		json_carry(scene, json_load(job_path(json_string(scene, "name"), "supply.json")), "added");
	if (verdict_passed_on_stand_ins(verdict))
		json_set_string(scene, "stand_ins", stand_ins_name(verdict->stand_ins));
	if (verdict_has_passed(verdict))
		return;
	json *failure = json_set(scene, "failure", json_new_object());
	json_set_string(failure, "node_id", verdict->ending.node_id);
	json_set_string(failure, "node_type", verdict->ending.node_type);
	json_set_string(failure, "error", verdict->ending.error);
	json_set_flag(failure, "skipped", verdict->ending.status == STATUS_SKIPPED);
}
