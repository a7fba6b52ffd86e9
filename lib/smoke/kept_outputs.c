#include "smoke/kept_outputs.h"

#include "base/file.h"
#include "base/text.h"
#include "job/outputs.h"
#include "picture/thumbnail.h"
#include "run/installation.h"
#include "run/rundir.h"
#include "run/step.h"
#include "smoke/generator.h"
#include "smoke/runner.h"

static const char *
keep_thumbnail(const json *outputs, const char *tree, const char *stem)
{
	JSON_EACH_KEY (id, output, outputs) {
		const json *picture = json_at(json_get(output, "images"), 0);
		const char *name = json_string(picture, "filename");
		if (!same(json_string(picture, "type"), "temp") || !name || !path_is_plain_name(name))
			continue;
		const char *original = strf("%s/temp/%s", tree, name), *copy = strf("nodes/%s.png", stem);
		if (!file_exists(original))
			return NULL;
		file_copy(original, run_path("%s", copy));
		const char *thumbnail = thumbnail_make(copy);
		file_remove(run_path("%s", copy));
		return thumbnail;
	}
	return NULL;
}

/* With its whole graph, since a script may count on the links without which the node cannot run. */
static void
keep_scene(const json *outputs, const struct case_record *record, const char *stem)
{
	const char *folder = strf(NODE_OUTPUTS "/%s", stem);
	json *scene = json_new_object(), *ignored = json_new_array();

	json_set_string(scene, "origin", "its smoke case");
	json_set_string(scene, "format", "api");
	json_set_string(scene, "workflow", json_text(record->prompt));
	json_carry(json_set(scene, "outputs", json_new_object()), outputs, record->node_id);
	json_set(scene, "files", outputs_save(folder, runner_server(), scene, ignored));
	json_save(run_path("%s/scene.json", folder), scene);
	json_free(scene);
	json_free(ignored);
}

const char *
smoke_keep_outputs(const struct case_record *record)
{
	static const json *registration;
	static const char *tree;

	if (!registration) {
		registration = step_need(LEVEL_REGISTRATION);
		tree = installation_need()->comfyui_dir;
	}
	const char *stem = generator_file_stem(record->node);
	json *outputs = runner_shown();
	const char *thumbnail = keep_thumbnail(outputs, tree, stem);
	if (json_count(json_get(outputs, record->node_id)) &&
	    json_count(json_get(registration, "script_folders")))
		keep_scene(outputs, record, stem);
	json_free(outputs);
	return thumbnail;
}
