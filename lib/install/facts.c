#include "install/facts.h"

#include <string.h>

#include "base/cli.h"
#include "base/file.h"
#include "base/text.h"
#include "install/frontend.h"
#include "install/python.h"
#include "run/private.h"

struct installation
facts_of_tree(const struct comfyui *comfyui, const struct packs *packs)
{
	const char *ours = packs->folders.items[packs->folders.count - 1];
	struct installation install = {
	    .comfyui_dir = comfyui->folder,
	    .comfyui_version = comfyui->version,
	    .comfyui_commit = comfyui->commit,
	    .custom_nodes_dir = path_parent(ours),
	    .pack_dir = ours,
	};

	LIST_EACH (folder, packs->folders)
		if (folder != ours)
			list_add(&install.dependencies, path_base(folder));
	return install;
}

static void
set_packages(struct installation *install, const json *before, const json *after)
{
	install->python_version = json_string(after, "python_version");
	install->packages_before = json_get(before, "packages");
	install->packages = json_get(after, "packages");
	install->frontend_version = json_string(install->packages, FRONTEND_PACKAGE);
	install->torch_triple.torch = json_string(install->packages, "torch");
	install->torch_triple.torchvision = json_string(install->packages, "torchvision");
	install->torch_triple.torchaudio = json_string(install->packages, "torchaudio");
}

static void
set_server_env(struct installation *install, struct list settings, const struct packs *packs)
{
	install->server_env = json_new_object();
	LIST_EACH (setting, settings) {
		size_t name_length = strcspn(setting, "=");
		json_set_string(install->server_env, copy_bytes(setting, name_length),
		                setting + name_length + 1);
	}
	JSON_EACH_KEY (name, value, packs->env_vars)
		list_add(&install->env_vars, name);
	private_save(PRIVATE_ENV_VARS, install->env_vars.count ? packs->env_vars : NULL);
}

void
facts_of_runenv(struct installation *install, const struct runenv *env, const struct packs *packs)
{
	const char *copy = path_absolute(install->pack_dir);
	struct list folders = python_source_folders(env->venv);

	install->mode = env->fresh ? INSTALL_FRESH : INSTALL_CACHED;
	install->python = python_of(env->venv);
	set_packages(install, env->base, python_describe(install->python));
	install->pack_changed_environment = env->changed;
	install->reads_pack_files = env->reads_pack_files;
	LIST_EACH (folder, folders)
		if (path_within(folder, copy))
			list_add(&install->built_folders, path_within(strf("%s/", folder), copy));
	set_server_env(install, python_settings(env->venv), packs);
}

void
facts_of_existing_python(struct installation *install, const char *python, const struct packs *packs)
{
	const json *description = python_describe(python);
	const char *venv = json_string(description, "virtual_env"), *path = environment("PATH");
	struct list settings = {0};

	install->mode = INSTALL_EXISTING;
	install->python = python;
	set_packages(install, description, description);
	if (venv)
		list_add(&settings, strf("VIRTUAL_ENV=%s", venv));
	list_add(&settings, strf("PATH=%s:%s", path_parent(python), path ? path : "/usr/bin:/bin"));
	set_server_env(install, settings, packs);
}

struct installation
facts_of_attached_server(const json *system)
{
	struct list python = text_split(json_string_or(system, "python_version", ""), " ");

	return (struct installation){
	    .mode = INSTALL_ATTACH,
	    .comfyui_version = json_string(system, "comfyui_version"),
	    .frontend_version = frontend_of_server(system),
	    .python_version = python.count ? python.items[0] : NULL,
	    .torch_triple.torch = json_string(system, "pytorch_version"),
	};
}

char *
facts_summary(const struct installation *install)
{
	return strf("ComfyUI %s, Python %s, torch %s (%s)", text_or(install->comfyui_version, "unknown"),
	            text_or(install->python_version, "unknown"),
	            text_or(install->torch_triple.torch, "unknown"), install_mode_name(install->mode));
}
