#include "install/runenv.h"

#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "base/tree.h"
#include "install/baseenv.h"
#include "install/cache.h"
#include "install/manager.h"
#include "install/package_log.h"
#include "install/python.h"
#include "install/task.h"
#include "protect/protection.h"
#include "run/plan.h"
#include "run/rundir.h"

#define REQUIREMENTS "requirements.txt"
#define SCRIPT "install.py"

/* Beside the tree: itself, as installing left it. */
#define SNAPSHOT "installed"
/* In the workspace: the environment, and the record that vouches for it and the snapshot. */
#define VENV WORKSPACE_VENV
#define RECORD "installed.json"
/* Raise it when the same requirements come to install something else. */
#define KEY_VERSION "3"

struct setup {
	const char *key;
	bool runs_pack_code;  /* which may read any file of the packs, and write anywhere in the tree */
	bool reads_our_files; /* of the last pack; what is only downloaded does not */
};

static char *
fingerprint(const char *folder)
{
	return tree_fingerprint((struct tree){.root = folder});
}

/* Errs towards yes: an option, a path or a URL, or text that is not one byte a letter. */
static bool
may_name_own_files(const struct buf *requirements, bool downloads_count)
{
	struct list lines = text_split(buf_text(requirements), "\r\n");

	LIST_EACH (line, lines) {
		const char *requirement = text_trim(copy_bytes(line, strcspn(line, "#")));
		if (starts_with(requirement, BYTE_ORDER_MARK))
			requirement += strlen(BYTE_ORDER_MARK);
		if (!downloads_count && contains(requirement, "://") && !contains(requirement, "file:"))
			continue;
		if (*requirement == '-' || *requirement == '.' || strchr(requirement, '/') ||
		    contains(requirement, ".whl") || contains(requirement, ".tar") ||
		    contains(requirement, ".zip"))
			return true;
	}
	return strlen(buf_text(requirements)) != requirements->length;
}

static struct setup
describe_setup(const struct baseenv *base, const struct comfyui *comfyui, const struct packs *packs)
{
	struct setup setup = {0};
	struct buf key = {0};

	buf_printf(&key, KEY_VERSION " %s %s %d %s\n", base->entry.folder, base->fingerprint, plan()->cuda,
	           list_join(&packs->cuda_packages, " "));
	if (plan_tests_release())
		buf_printf(&key, "as Manager\n");
	LIST_EACH (folder, packs->folders) {
		struct buf requirements = {0};
		file_read(strf("%s/" REQUIREMENTS, folder), 64 * MIB, &requirements);
		buf_printf(&key, "%s %s\n", path_base(folder),
		           text_digest(buf_text(&requirements), requirements.length));
		bool has_script = file_exists(strf("%s/" SCRIPT, folder));
		setup.runs_pack_code |= has_script || may_name_own_files(&requirements, true);
		setup.reads_our_files = has_script || may_name_own_files(&requirements, false);
	}
	if (setup.runs_pack_code)
		buf_printf(&key, "%s %s %s\n", comfyui->original, comfyui->folder,
		           tree_digest((struct tree){.root = strf("%s/custom_nodes", comfyui->folder)}));
	setup.key = text_digest(key.data, key.length);
	return setup;
}

static bool
still_holds(const json *record, struct setup setup)
{
	if (!same(json_string(record, "key"), setup.key) || !json_has(record, "damage"))
		return false;
	if (same(json_string(record, VENV), fingerprint(workspace_path(VENV))) &&
	    same(json_string(record, SNAPSHOT), fingerprint(tree_place_path(SNAPSHOT))))
		return true;
	say("what was installed has changed since; installing again");
	return false;
}

static bool
mount_in_child(void)
{
	msg_on_death(NULL);
	return overlay_mount_venv();
}

/* Even uv may write over a file in place, where two packages both have it. */
static void
run_installer(const char *doing, struct command command)
{
	if (overlay_is_possible())
		command.prepare = mount_in_child;
	say("%s", doing);
	task_run((struct task){doing, command, .fault = EXIT_PACK});
	overlay_apply_changes();
}

/* Returns its path from custom_nodes/PACK, since uv splits such paths at spaces. */
static char *
write_list(const char *name, const char *lines)
{
	file_write(tree_place_path(name), lines, strlen(lines));
	return strf("../../../%s", name);
}

static void
install_requirements(const char *folder, const struct manager_line *line, const struct baseenv *base,
                     const struct packs *packs, const struct list *settings)
{
	struct list argv = uv_pip("install", python_of(workspace_path(VENV)));
	const char *doing = strf("installing %s%s/" REQUIREMENTS,
	                         line ? strf("line %ld of ", line->number) : "", path_base(folder));

	list_add(&argv, "--compile-bytecode");
	list_extend(&argv, line ? WORDS(line->text) : WORDS("-r", REQUIREMENTS));
	if (packs->cuda_packages.count && !plan()->cuda)
		list_add(&argv, strf("--excludes=%s",
		                     write_list("cuda-only.txt", list_join(&packs->cuda_packages, "\n"))));
	if (!base->torch.has_audio)
		list_add(&argv, strf("--constraint=%s", write_list("torchaudio.txt", base->torch.audio)));
	run_installer(doing, (struct command){argv.items, folder, .env = settings->items});
}

/* False if Manager would give up, and so not run install.py. */
static bool
install_as_manager(const char *folder, const struct baseenv *base, const struct packs *packs,
                   const struct list *settings)
{
	const struct manager_line *line = manager_read(folder, json_get(base->description, "packages"));

	for (; line->text && line->outcome != LINE_FAILS; line++)
		if (line->outcome != LINE_SKIPPED)
			install_requirements(folder, line, base, packs, settings);
	return !line->text;
}

static void
run_script(const char *folder, const struct list *settings)
{
	run_installer(strf("running %s/" SCRIPT, path_base(folder)),
	              (struct command){WORDS(python_of(workspace_path(VENV)), "-u", SCRIPT), folder,
	                               .env = settings->items});
}

/* Returns the package log's account. */
static json *
install_packs(const struct baseenv *base, const struct comfyui *comfyui, const struct packs *packs)
{
	struct package_log log = {.base = base, .venv = workspace_path(VENV), .comfyui = comfyui->folder};
	struct list settings = python_settings(workspace_path(VENV));

	/* What install.py finds under comfy-test, and under ComfyUI-Manager. */
	list_extend(&settings, WORDS("COMFY_ENV_CUDA_VERSION=12.8", strf("COMFYUI_PATH=%s", comfyui->folder),
	                             strf("COMFYUI_FOLDERS_BASE_PATH=%s", comfyui->folder)));
	LIST_EACH (folder, packs->folders) {
		bool goes_on = true;
		if (file_size(strf("%s/" REQUIREMENTS, folder))) {
			package_log_open(&log);
			if (plan_tests_release() && same(path_base(folder), plan()->pack.name))
				goes_on = install_as_manager(folder, base, packs, &settings);
			else
				install_requirements(folder, NULL, base, packs, &settings);
			package_log_add(&log, folder, REQUIREMENTS);
		}
		if (goes_on && file_exists(strf("%s/" SCRIPT, folder))) {
			package_log_open(&log);
			run_script(folder, &settings);
			package_log_add(&log, folder, SCRIPT);
		}
	}
	return log.account;
}

static void
start_over(const char *venv, struct setup setup)
{
	file_remove(workspace_path(RECORD));
	file_remove(tree_place_path(SNAPSHOT));
	file_remove(workspace_path(VENV));
	tree_copy((struct tree){.root = venv}, workspace_path(VENV),
	          setup.runs_pack_code && !overlay_is_possible() ? SHARE_NONE : SHARE_ALL);
}

static json *
save_record(const struct baseenv *base, const struct comfyui *comfyui, struct setup setup,
            json *package_changes)
{
	json *record = json_new_object();

	if (setup.runs_pack_code)
		tree_copy((struct tree){.root = comfyui->folder}, tree_place_path(SNAPSHOT), SHARE_ALL);
	json_set_string(record, "key", setup.key);
	/* With no account, nothing has run since the base was copied. */
	json_set_string(record, VENV,
	                package_changes ? fingerprint(workspace_path(VENV)) : base->fingerprint);
	json_set_string(record, SNAPSHOT, fingerprint(tree_place_path(SNAPSHOT)));
	json_set(record, "damage", package_changes);
	json_save(workspace_path(RECORD), record);
	return record;
}

/* The old side of --since lies in the workspace of the new one. */
static char *
of_new_side(const char *name)
{
	return strf("%s/%s", path_parent(rundir()), name);
}

/* NULL unless the two sides install the same. Then they share the result, so that no library differs. */
static const json *
record_of_new_side(struct setup setup)
{
	const json *record = plan()->is_old_side ? json_load(of_new_side(RECORD)) : NULL;

	return same(json_string(record, "key"), setup.key) ? record : NULL;
}

struct runenv
runenv_prepare(const struct comfyui *comfyui, const struct packs *packs)
{
	struct baseenv base = baseenv_open(comfyui);
	struct setup setup = describe_setup(&base, comfyui, packs);
	const json *record = json_load(workspace_path(RECORD));
	bool reused = !base.built_now && !record_of_new_side(setup) && still_holds(record, setup);
	const json *shared = NULL;

	if (!reused) {
		baseenv_mend(&base, comfyui);
		/* The key names the base, which may be a new one now. */
		setup = describe_setup(&base, comfyui, packs);
		shared = record_of_new_side(setup);
		start_over(shared ? of_new_side(VENV) : base.venv, setup);
	}
	struct runenv env = {workspace_path(VENV), base.description, .fresh = base.built_now};
	cache_close(&base.entry);
	comfyui_compile(comfyui, python_of(env.venv), json_string(base.description, "cache_tag"));
	if (!reused) {
		record = save_record(&base, comfyui, setup,
		                     shared ? json_share(json_get(shared, "damage"))
		                            : install_packs(&base, comfyui, packs));
	} else if (setup.runs_pack_code) {
		file_remove(comfyui->folder);
		tree_copy((struct tree){.root = tree_place_path(SNAPSHOT)}, comfyui->folder, SHARE_ALL);
	}
	env.reads_pack_files = setup.reads_our_files;
	env.package_changes = json_get(record, "damage");
	env.changed = !same(json_string(record, VENV), base.fingerprint);
	return env;
}
