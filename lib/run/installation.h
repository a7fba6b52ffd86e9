/* The facts of steps/install.json. The fields have the names of its keys; install/facts.c finds them out. */
#ifndef CT_RUN_INSTALLATION_H
#define CT_RUN_INSTALLATION_H

#include "base/json.h"

enum install_mode {
	INSTALL_UNFINISHED, /* it ended before there was a Python */
	INSTALL_FRESH,
	INSTALL_CACHED,
	INSTALL_EXISTING, /* --python */
	INSTALL_ATTACH,   /* --server-url: only versions are known */
};

struct installation {
	enum install_mode mode;
	const char *comfyui_version, *comfyui_commit, *frontend_version, *python_version;
	struct {
		const char *torch, *torchvision, *torchaudio;
	} torch_triple;
	const char *comfyui_dir, *custom_nodes_dir, *pack_dir, *python, *node_map;
	const char *line_tracer;          /* the folder of coverage.py, if it could be had */
	const char *type_checker;         /* the program ty, likewise, and if the api level is planned */
	struct list dependencies;         /* the folders of the other packs */
	json *packages_before, *packages; /* {name: version}, without the packs and with them */
	bool pack_changed_environment;
	const char *models_protection; /* as protection_save names it */
	struct list server_args;
	json *server_env;     /* {name: value} */
	struct list env_vars; /* the names in the pack's [env_vars], whose values are private */
	/* For --watch: which edits make the environment stale. */
	struct list built_folders; /* each as the start of its files' paths */
	bool reads_pack_files;
};

/* It points into the facts. Without any, every field is empty. */
struct installation *installation_load(const json *facts);
void installation_save(json *facts, const struct installation *install);
/* Of any run directory, whether its install passed or not. */
const struct installation *installation_of(const char *folder);
/* Of this run, as step_need gives it. */
const struct installation *installation_need(void);
const char *install_mode_name(enum install_mode mode);

#endif
