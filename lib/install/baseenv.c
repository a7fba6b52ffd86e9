#include "install/baseenv.h"

#include "base/file.h"
#include "base/text.h"
#include "base/tree.h"
#include "install/python.h"
#include "install/task.h"
#include "install/uv.h"
#include "protect/protection.h"
#include "run/plan.h"
#include "run/server_flags.h"

#define OTHER_VERSIONS "choose a torch_version, python_version and comfyui_version that fit together"

static void
create(const char *venv)
{
	const char *installed = uv_find_python(plan_python_request());

	task_run((struct task){
	    .doing = strf("making an environment with Python %s", plan_python_request()),
	    .command = {.argv = WORDS(
	                    uv_program(), "venv", "--color=never", "--no-project", "--relocatable", "--seed",
	                    strf("--python=%s", installed ? installed : plan_python_request()), venv),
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

/* Where uv finds no driver, or no build for it, it takes one for the CPU without a word. */
static void
need_cuda(const char *venv)
{
	static const char script[] = "import sys, torch\n"
	                             "if not torch.cuda.is_available():\n"
	                             "    sys.exit(f'torch {torch.__version__} ' + ('finds no GPU' if "
	                             "torch.version.cuda else 'has no CUDA'))";

	if (plan()->cuda)
		task_run((struct task){
		    .doing = "looking for a GPU",
		    .command = {WORDS(python_of(venv), "-IB", "-c", script), .folder = "/"},
		    .fault = EXIT_TOOL,
		    .remedy =
		        "check the driver with nvidia-smi, name a build that fits it with --torch-backend, "
		        "or drop --cuda",
		});
}

/*
 * Whatever goes wrong later is then the pack's doing. It also leaves bytecode for just the modules that a
 * boot imports, at a fraction of the cost of compiling them all.
 */
static void
rehearse(const struct baseenv *base, const struct comfyui *comfyui, const char *stage)
{
	const char *venv = base->venv;
	const char *imports = base->torch.has_audio ? "torch, torchvision, torchaudio" : "torch, torchvision";
	struct list settings = python_settings(venv), argv = {0};

	list_extend(&settings, WORDS("PYTHONDONTWRITEBYTECODE", "PYTHONPYCACHEPREFIX"));
	comfyui_copy_bare(comfyui, stage);
	task_run((struct task){
	    .doing = strf("importing %s", imports),
	    .command = {WORDS(python_of(venv), "-c", strf("import %s", imports)), stage,
	                .env = settings.items},
	    .fault = plan()->torch_version ? EXIT_USAGE : EXIT_TOOL,
	    .remedy = "choose a torch_version whose packages fit together",
	});
	need_cuda(venv);
	list_extend(&argv, WORDS(python_of(venv), "main.py", "--quick-test-for-ci"));
	list_extend(&argv, server_flags(stage, false).items);
	task_run((struct task){
	    .doing = "starting ComfyUI without the pack",
	    .command = {argv.items, stage, .env = settings.items},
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

	say("building an environment with %s", list_join(&base->torch.requirements, " "));
	cache_reset(&base->entry);
	create(staging);
	fill(staging, &base->torch.requirements, requirements_of(comfyui));
	/* uv links files from its own cache. A pack that patches one must not reach the user's other
	 * projects. */
	tree_copy((struct tree){.root = staging}, base->venv, SHARE_NONE);
	file_remove(staging);
	rehearse(base, comfyui, staging);
	json_set(record, "description", python_describe(python_of(base->venv)));
	json_set_string(record, "fingerprint", tree_fingerprint((struct tree){.root = base->venv}));
	json_set_flag(record, "apart_from_uv", true);
	cache_publish(&base->entry, record);
	read_record(base);
	base->built_now = true;
}

/* An earlier ct left the large files linked to uv's cache, which is safe only under an overlay. */
static bool
is_usable(const struct baseenv *base)
{
	return base->entry.record && file_exists(python_of(base->venv)) &&
	       (json_flag(base->entry.record, "apart_from_uv") || overlay_is_possible());
}

struct baseenv
baseenv_open(const struct comfyui *comfyui)
{
	struct buf requirements = {0}, key = {0};

	file_read(requirements_of(comfyui), MIB, &requirements);
	struct baseenv base = {.torch = torch_choose(buf_text(&requirements))};
	buf_printf(&key, "%s\n%s\n%s\n", plan_python_request(), list_join(&base.torch.requirements, " "),
	           uv_circumstances());
	buf_add(&key, buf_text(&requirements), requirements.length);
	base.entry = cache_open(cache_folder(CACHE_BASES, key.data));
	base.venv = strf("%s/env", base.entry.folder);
	read_record(&base);
	if (plan()->fresh || !is_usable(&base))
		build(&base, comfyui);
	else
		need_cuda(base.venv);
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
