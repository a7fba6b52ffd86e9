#include "protect/protection.h"

#include <string.h>

#include "base/cli.h"
#include "base/file.h"
#include "base/home.h"
#include "base/json.h"
#include "base/landlock.h"
#include "base/sys_files.h"
#include "base/text.h"
#include "protect/all_but_models.h"
#include "run/plan.h"
#include "run/rundir.h"

/* In the workspace. The record lies beside the Python module that reads it too. */
#define STARTUP WORKSPACE_PROTECTION "/startup"
#define RECORD STARTUP "/protection.json"
#define PYTHONPATH "PYTHONPATH="

void
protection_clear(void)
{
	overlay_apply_changes();
	file_remove(workspace_path(WORKSPACE_PROTECTION));
}

const char *
protection_save(const struct protection *protection)
{
	if (!protection->venv && !protection->models.count)
		return NULL;
	json *record = json_new_object();
	json_set_flag(record, "mounts", overlay_is_possible());
	json_set_string(record, "workspace", path_absolute(rundir_workspace()));
	json_set_string(record, "tree_place", rundir_tree_place());
	json_set_string(record, "venv",
	                protection->venv ? path_absolute(workspace_path(WORKSPACE_VENV)) : NULL);
	json_set(record, "places", json_new_strings(&protection->places));
	json_set(record, "models", json_new_strings(&protection->models));
	file_copy(home_data("server/copy_on_write.py"), workspace_path(STARTUP "/sitecustomize.py"));
	json_save(workspace_path(RECORD), record);
	if (!protection->models.count)
		return NULL;
	return overlay_is_possible() ? "mounts" : landlock_is_available() ? "landlock" : "audit-hook";
}

/* The Python module slows every Python a little, so it is left out where an overlay does all its work. */
static void
add_startup_module(const json *record, struct list *env)
{
	const char *others = environment("PYTHONPATH");

	if (!record || (json_flag(record, "mounts") && !json_count(json_get(record, "models"))))
		return;
	LIST_EACH (setting, *env)
		if (starts_with(setting, PYTHONPATH))
			others = setting + strlen(PYTHONPATH);
	list_add(env, others && *others ? strf(PYTHONPATH "%s:%s", workspace_path(STARTUP), others)
	                                : strf(PYTHONPATH "%s", workspace_path(STARTUP)));
}

static struct list
places_under_landlock(const json *record)
{
	bool is_used =
	    !json_flag(record, "mounts") && json_count(json_get(record, "models")) && landlock_is_available();

	return json_strings(is_used ? json_get(record, "places") : NULL);
}

static const json *
saved_record(void)
{
	return plan_is_attached() ? NULL : json_load(workspace_path(RECORD));
}

void
protection_enter(void)
{
	const json *record = saved_record();

	if (json_flag(record, "mounts")) {
		if (!(json_string(record, "venv") ? overlay_mount_venv() : sys_private_mounts()))
			die(EXIT_TOOL, "cannot mount as ct-install could; run it again from here:");
		JSON_EACH (place, json_get(record, "places"))
			overlay_mount_model(json_as_string(place));
	}
	all_but_models_enforce(places_under_landlock(record));
}

void
protection_join(pid_t keeper)
{
	const json *record = saved_record();

	if (json_flag(record, "mounts") && !sys_join_mounts(keeper))
		die(EXIT_TOOL, "cannot share the server's view of the environment and the models:");
	all_but_models_enforce(places_under_landlock(record));
}

void
protection_add_settings(struct list *env)
{
	const json *record = saved_record();

	add_startup_module(record, env);
	all_but_models_add_settings(places_under_landlock(record), env);
}
