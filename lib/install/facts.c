#include "install/facts.h"

#include <string.h>

#include "base/cli.h"
#include "base/file.h"
#include "base/text.h"
#include "install/python.h"
#include "run/private.h"

void
facts_of_tree(json *facts, const struct comfyui *comfyui, const struct packs *packs)
{
	const char *ours = packs->folders.items[packs->folders.count - 1];

	json_set_string(facts, "comfyui_dir", comfyui->folder);
	json_set_string(facts, "comfyui_version", comfyui->version);
	json_set_string(facts, "comfyui_commit", comfyui->commit);
	json_set_string(facts, "custom_nodes_dir", path_parent(ours));
	json_set_string(facts, "pack_dir", ours);
	json_set(facts, "server_args", json_new_array());
	json *dependencies = json_set(facts, "dependencies", json_new_array());
	LIST_EACH (folder, packs->folders)
		if (folder != ours)
			json_add_string(dependencies, path_base(folder));
}

static void
set_torch_triple(json *facts, const json *packages)
{
	json *triple = json_set(facts, "torch_triple", json_new_object());

	for (const char *const *name = WORDS("torch", "torchvision", "torchaudio"); *name; name++)
		json_set_string(triple, *name, json_string(packages, *name));
}

static void
set_python(json *facts, const char *python, const json *before, const json *after)
{
	json_set_string(facts, "python", python);
	json_carry(facts, after, "python_version");
	set_torch_triple(facts, json_get(after, "packages"));
	json_set(facts, "packages_before", json_share(json_get(before, "packages")));
	json_carry(facts, after, "packages");
}

static void
set_server_env(json *facts, const struct list *settings, const struct packs *packs)
{
	json *variables = json_set(facts, "server_env", json_new_object());

	LIST_EACH (setting, *settings) {
		size_t name_length = strcspn(setting, "=");
		json_set_string(variables, copy_bytes(setting, name_length), setting + name_length + 1);
	}
	json *names = json_set(facts, "env_vars", json_new_array());
	JSON_EACH_KEY (name, value, packs->env_vars)
		json_add_string(names, name);
	private_save(PRIVATE_ENV_VARS, json_count(names) ? packs->env_vars : NULL);
}

/* For --watch: which edits make the environment stale. A folder is given as the start of its files' paths. */
static void
set_origins(json *facts, const struct runenv *env)
{
	const char *copy = path_absolute(json_string(facts, "pack_dir"));
	struct list folders = python_source_folders(env->venv);
	json *built = json_set(facts, "built_folders", json_new_array());

	json_set_flag(facts, "reads_pack_files", env->reads_pack_files);
	LIST_EACH (folder, folders)
		if (path_within(folder, copy))
			json_add_string(built, path_within(strf("%s/", folder), copy));
}

void
facts_of_runenv(json *facts, const struct runenv *env, const struct packs *packs)
{
	const char *python = python_of(env->venv);
	struct list settings = python_settings(env->venv);

	json_set_string(facts, "mode", env->fresh ? "fresh" : "cached");
	set_python(facts, python, env->base, python_describe(python));
	json_set_flag(facts, "pack_changed_environment", env->changed);
	set_origins(facts, env);
	set_server_env(facts, &settings, packs);
}

void
facts_of_existing_python(json *facts, const char *python, const struct packs *packs)
{
	const json *description = python_describe(python);
	const char *venv = json_string(description, "virtual_env"), *path = environment("PATH");
	struct list settings = {0};

	json_set_string(facts, "mode", "existing");
	set_python(facts, python, description, description);
	json_set_flag(facts, "pack_changed_environment", false);
	if (venv)
		list_add(&settings, strf("VIRTUAL_ENV=%s", venv));
	list_add(&settings, strf("PATH=%s:%s", path_parent(python), path ? path : "/usr/bin:/bin"));
	set_server_env(facts, &settings, packs);
}

void
facts_of_attached_server(json *facts, const json *stats)
{
	const json *system = json_get(stats, "system");
	struct list python = text_split(json_string_or(system, "python_version", ""), " ");
	json *packages = json_new_object();

	json_set_string(facts, "mode", "attach");
	json_set_string(facts, "comfyui_version", json_string(system, "comfyui_version"));
	json_set_string(facts, "python_version", python.count ? python.items[0] : NULL);
	json_set_string(packages, "torch", json_string(system, "pytorch_version"));
	set_torch_triple(facts, packages);
}

char *
facts_summary(const json *facts)
{
	return strf(
	    "ComfyUI %s, Python %s, torch %s (%s)", json_string_or(facts, "comfyui_version", "unknown"),
	    json_string_or(facts, "python_version", "unknown"),
	    json_string_or(json_get(facts, "torch_triple"), "torch", "unknown"), json_string(facts, "mode"));
}
