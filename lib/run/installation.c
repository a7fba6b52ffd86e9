#include "run/installation.h"

#include "base/home.h"
#include "base/record.h"
#include "run/rundir.h"
#include "run/step.h"
#include "run/tree_place.h"

static const char *const mode_names[] = {
    [INSTALL_FRESH] = "fresh",
    [INSTALL_CACHED] = "cached",
    [INSTALL_EXISTING] = "existing",
    [INSTALL_ATTACH] = "attach",
};

/* clang-format off */
static const struct record_key keys[] = {
	ENUM_KEY(installation, mode, mode_names), KEY(installation, comfyui_version),
	KEY(installation, comfyui_commit), KEY(installation, frontend_version), KEY(installation, python_version),
	KEY(installation, comfyui_dir), KEY(installation, custom_nodes_dir), KEY(installation, pack_dir),
	KEY(installation, python), KEY(installation, node_map), KEY(installation, line_tracer),
	OPTIONAL_KEY(installation, type_checker),
	KEY(installation, dependencies),
	KEY(installation, packages_before), KEY(installation, packages),
	KEY(installation, pack_changed_environment), KEY(installation, models_protection),
	KEY(installation, server_args), KEY(installation, server_env), KEY(installation, env_vars),
	KEY(installation, built_folders), KEY(installation, reads_pack_files), {0},
};

static const struct record_key torch_keys[] = {
	KEY(installation, torch_triple.torch), KEY(installation, torch_triple.torchvision),
	KEY(installation, torch_triple.torchaudio), {0},
};
/* clang-format on */

const char *
install_mode_name(enum install_mode mode)
{
	return mode_names[mode];
}

struct installation *
installation_load(const json *facts)
{
	struct installation *install = allocate(sizeof(*install));

	record_load(facts, keys, install);
	record_load(json_get(facts, "torch_triple"), torch_keys, install);
	return install;
}

void
installation_save(json *facts, const struct installation *install)
{
	record_save(facts, keys, install);
	json_set(facts, "torch_triple", record_save(json_new_object(), torch_keys, install));
}

const struct installation *
installation_of(const char *folder)
{
	return installation_load(step_load_from(folder, LEVEL_INSTALL).facts);
}

const struct installation *
installation_need(void)
{
	static bool is_checked;

	/* Another user may since have put other code at its path. */
	if (!is_checked && home_has_cache() && tree_place_is_lost(rundir_workspace()))
		die(EXIT_TOOL, "the run's ComfyUI is gone from the temporary folder; run ct-install again");
	is_checked = true;
	return installation_load(step_need(LEVEL_INSTALL));
}
