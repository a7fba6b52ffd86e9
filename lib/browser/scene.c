#include "browser/scene.h"

#include "base/text.h"
#include "browser/browser.h"
#include "run/rundir.h"

json *
scene_of(const json *workflow, bool as_converted)
{
	const char *name = json_string(workflow, "name");
	json *scene = json_new_object();

	json_carry(scene, workflow, "name");
	json_carry(scene, workflow, "format");
	browser_attach_file(scene, "workflow", job_path(name, "workflow.json"));
	if (as_converted)
		browser_attach_file(scene, "extra_data", job_path(name, "extra_data.json"));
	return scene;
}

void
scene_add_ending(json *scene, const json *verdict, const json *history_entry)
{
	json_carry(scene, verdict, "prompt_id");
	json_carry(scene, history_entry, "outputs");
	json_carry(scene, history_entry, "meta");
	if (same(json_string(verdict, "status"), "pass"))
		return;
	json *failure = json_set(scene, "failure", json_new_object());
	json_carry(failure, verdict, "node_id");
	json_carry(failure, verdict, "node_type");
	json_carry(failure, verdict, "error");
}
