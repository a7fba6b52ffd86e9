#include "install/baseenv.h"

#include "base/file.h"
#include "base/home.h"
#include "base/text.h"
#include "install/python.h"
#include "install/task.h"
#include "install/torch.h"
#include "install/tree.h"
#include "run/plan.h"

#define OTHER_VERSIONS "choose a torch_version, python_version and comfyui_version that fit together"

static void
create(const char *venv)
{
	task_run((struct task){
	    .doing = strf("making an environment with Python %s", python_request()),
	    .command = {.argv = WORDS(need_program("uv"), "venv", "--color=never", "--no-project",
	                              "--relocatable", "--seed", strf("--python=%s", python_request()), venv),
	                .folder = "/"},
	    .fault = EXIT_TOOL,
	    .remedy = "install that Python, or choose another python_version",
	});
}

static void
fill(const char *venv, const struct list *torch, const char *requirements)
{
	struct list argv = uv_pip("install", python_of(venv));

	list_extend(&argv, torch->items);
	/* Older ComfyUIs import it without asking for it; transformers used to bring it along. */
	list_add(&argv, "requests");
	if (file_exists(requirements))
		list_extend(&argv, WORDS("-r", path_base(requirements)));
	task_run((struct task){
	    .doing = "installing torch and ComfyUI's requirements",
	    .command = {.argv = argv.items, .folder = path_parent(requirements)},
	    .fault = EXIT_USAGE,
	    .remedy = OTHER_VERSIONS,
	});
}

/*
 * Whatever goes wrong later is then the pack's doing. It also leaves bytecode for just the modules that a
 * boot imports, at a fraction of the cost of compiling them all.
 */
static void
rehearse(const char *venv, const struct comfyui *comfyui, const char *stage)
{
	struct list settings = python_settings(venv);

	list_extend(&settings, WORDS("PYTHONDONTWRITEBYTECODE", "PYTHONPYCACHEPREFIX"));
	comfyui_copy_bare(comfyui, stage);
	task_run((struct task){
	    .doing = "importing torch, torchvision and torchaudio",
	    .command = {WORDS(python_of(venv), "-c", "import torch, torchvision, torchaudio"), stage,
	                .env = settings.items},
	    .fault = json_string(json_get(plan(), "torch"), "version") ? EXIT_USAGE : EXIT_TOOL,
	    .remedy = "choose a torch_version whose three packages fit together",
	});
	task_run((struct task){
	    .doing = "starting ComfyUI without the pack",
	    .command = {WORDS(python_of(venv), "main.py", "--cpu", "--quick-test-for-ci"), stage,
	                .env = settings.items},
	    .fault = EXIT_TOOL,
	    .remedy = OTHER_VERSIONS,
	});
	file_remove(stage);
}

static const char *
requirements_of(const struct comfyui *comfyui)
{
	return strf("%s/requirements.txt", comfyui->folder);
}

static void
read_record(struct baseenv *base)
{
	base->fingerprint = json_string(base->entry.record, "fingerprint");
	base->description = json_get(base->entry.record, "description");
}

static void
build(struct baseenv *base, const struct comfyui *comfyui)
{
	const char *staging = strf("%s/staging", base->entry.folder);
	json *record = json_new_object();

	say("building an environment with %s", list_join(&base->torch, " "));
	cache_reset(&base->entry);
	create(staging);
	fill(staging, &base->torch, requirements_of(comfyui));
	/* uv links files from its own cache. A pack that patches one must not reach the user's other
	 * projects. */
	tree_copy((struct tree){.root = staging}, base->venv, SHARE_LARGE);
	file_remove(staging);
	rehearse(base->venv, comfyui, staging);
	json_set(record, "description", python_describe(python_of(base->venv)));
	json_set_string(record, "fingerprint", tree_fingerprint((struct tree){.root = base->venv}));
	cache_publish(&base->entry, record);
	read_record(base);
	base->built_now = true;
}

struct baseenv
baseenv_open(const struct comfyui *comfyui)
{
	struct baseenv base = {.torch = torch_requirements()};
	struct buf key = {0};

	buf_printf(&key, "%s\n%s\n%s\n", python_request(), list_join(&base.torch, " "), uv_circumstances());
	file_read(requirements_of(comfyui), MIB, &key);
	base.entry = cache_open(cache_folder(CACHE_BASES, key.data));
	base.venv = strf("%s/env", base.entry.folder);
	read_record(&base);
	if (json_flag(plan(), "fresh") || !base.entry.record || !file_exists(python_of(base.venv)))
		build(&base, comfyui);
	return base;
}

void
baseenv_mend(struct baseenv *base, const struct comfyui *comfyui)
{
	if (base->built_now || same(base->fingerprint, tree_fingerprint((struct tree){.root = base->venv})))
		return;
	say("the cached environment has changed since it was built, and is discarded");
	build(base, comfyui);
}
