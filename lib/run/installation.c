#include "run/installation.h"

#include "base/text.h"
#include "run/step.h"

static const char *const mode_names[] = {
    [INSTALL_FRESH] = "fresh",
    [INSTALL_CACHED] = "cached",
    [INSTALL_EXISTING] = "existing",
    [INSTALL_ATTACH] = "attach",
};

const char *
install_mode_name(enum install_mode mode)
{
	return mode_names[mode];
}

struct installation *
installation_load(const json *facts)
{
	const json *triple = json_get(facts, "torch_triple");
	struct installation *install = allocate(sizeof(*install));

	*install = (struct installation){
	    .mode = ENUM_NAMED(mode_names, json_string(facts, "mode")),
	    .comfyui_version = json_string(facts, "comfyui_version"),
	    .comfyui_commit = json_string(facts, "comfyui_commit"),
	    .frontend_version = json_string(facts, "frontend_version"),
	    .python_version = json_string(facts, "python_version"),
	    .torch_triple.torch = json_string(triple, "torch"),
	    .torch_triple.torchvision = json_string(triple, "torchvision"),
	    .torch_triple.torchaudio = json_string(triple, "torchaudio"),
	    .comfyui_dir = json_string(facts, "comfyui_dir"),
	    .custom_nodes_dir = json_string(facts, "custom_nodes_dir"),
	    .pack_dir = json_string(facts, "pack_dir"),
	    .python = json_string(facts, "python"),
	    .node_map = json_string(facts, "node_map"),
	    .models_protection = json_string(facts, "models_protection"),
	    .dependencies = json_strings(json_get(facts, "dependencies")),
	    .packages_before = json_get(facts, "packages_before"),
	    .packages = json_get(facts, "packages"),
	    .pack_changed_environment = json_flag(facts, "pack_changed_environment"),
	    .server_args = json_strings(json_get(facts, "server_args")),
	    .server_env = json_get(facts, "server_env"),
	    .env_vars = json_strings(json_get(facts, "env_vars")),
	    .built_folders = json_strings(json_get(facts, "built_folders")),
	    .reads_pack_files = json_flag(facts, "reads_pack_files"),
	};
	return install;
}

/* What a mode cannot know has no key. */
void
installation_save(json *facts, const struct installation *install)
{
	bool is_local = install->mode != INSTALL_ATTACH;
	bool is_our_python = install->mode == INSTALL_FRESH || install->mode == INSTALL_CACHED;

	if (is_local) {
		json_set_string(facts, "comfyui_dir", install->comfyui_dir);
		json_set_string(facts, "comfyui_version", install->comfyui_version);
		json_set_string(facts, "comfyui_commit", install->comfyui_commit);
		json_set_string(facts, "custom_nodes_dir", install->custom_nodes_dir);
		json_set_string(facts, "pack_dir", install->pack_dir);
		json_set(facts, "server_args", json_new_strings(&install->server_args));
		json_set(facts, "dependencies", json_new_strings(&install->dependencies));
	}
	if (install->mode == INSTALL_UNFINISHED)
		return;
	json_set_string(facts, "mode", mode_names[install->mode]);
	json_set_string(facts, "comfyui_version", install->comfyui_version);
	if (is_local)
		json_set_string(facts, "python", install->python);
	json_set_string(facts, "python_version", install->python_version);
	json *triple = json_set(facts, "torch_triple", json_new_object());
	json_set_string(triple, "torch", install->torch_triple.torch);
	json_set_string(triple, "torchvision", install->torch_triple.torchvision);
	json_set_string(triple, "torchaudio", install->torch_triple.torchaudio);
	if (is_local) {
		json_set(facts, "packages_before", json_share(install->packages_before));
		json_set(facts, "packages", json_share(install->packages));
		json_set_flag(facts, "pack_changed_environment", install->pack_changed_environment);
		if (is_our_python) {
			json_set(facts, "built_folders", json_new_strings(&install->built_folders));
			json_set_flag(facts, "reads_pack_files", install->reads_pack_files);
		}
		json_set(facts, "server_env", json_share(install->server_env));
		json_set(facts, "env_vars", json_new_strings(&install->env_vars));
	}
	if (is_our_python)
		json_set_string(facts, "node_map", install->node_map);
	if (install->models_protection)
		json_set_string(facts, "models_protection", install->models_protection);
	json_set_string(facts, "frontend_version", install->frontend_version);
}

const struct installation *
installation_of(const char *folder)
{
	return installation_load(step_load_from(folder, LEVEL_INSTALL).facts);
}

const struct installation *
installation_need(void)
{
	return installation_load(step_need(LEVEL_INSTALL));
}
