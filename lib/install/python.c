#include "install/python.h"

#include <string.h>

#include "base/cli.h"
#include "base/file.h"
#include "base/home.h"
#include "base/mask.h"
#include "base/spelling.h"
#include "base/sys.h"
#include "base/text.h"
#include "base/wake.h"
#include "install/task.h"
#include "install/uv.h"
#include "run/plan.h"
#include "run/private.h"
#include "run/rundir.h"

#define UNPACK_SECONDS 60
#define DESCRIBE_SECONDS 60
#define FILE_URL "file://"

extern char **environ;

json *
python_describe(const char *python)
{
	bool ours = !same(python, plan()->python_existing);
	struct command command = {
	    .argv = WORDS(python, ours ? "-IB" : "-B", home_data("tools/describe_python.py"))};
	struct capture said = {0};

	int status = proc_run(&command, DESCRIBE_SECONDS, &said);
	wake_die_if_stopped();
	/* A .pth file may have printed something first. */
	json *lines = json_parse_lines(said.out.data, said.out.length);
	if (status == 0 && json_has(json_at(lines, json_count(lines) - 1), "packages"))
		return json_at(lines, json_count(lines) - 1);
	die(ours ? EXIT_TOOL : EXIT_USAGE, "%s does not work as Python 3: it %s%s%s", python, said.ending,
	    said.err.length ? ": " : "", text_last_lines(said.err.data, 1));
}

char *
python_of(const char *venv)
{
	return strf("%s/bin/python", venv);
}

static void
add_source_folders(struct list *folders, const char *site_packages)
{
	struct list names = folder_names(site_packages);

	LIST_EACH (name, names) {
		const json *origin = json_load(strf("%s/%s/direct_url.json", site_packages, name));
		const char *url = json_string(origin, "url");
		if (json_has(origin, "dir_info") && starts_with(url, FILE_URL))
			list_add(folders,
			         path_absolute(strf("%s/%s", spelling_url_decoded(url + strlen(FILE_URL)),
			                            json_string_or(origin, "subdirectory", "."))));
	}
}

struct list
python_source_folders(const char *venv)
{
	struct list versions = folder_names(strf("%s/lib", venv)), folders = {0};

	LIST_EACH (version, versions)
		add_source_folders(&folders, strf("%s/lib/%s/site-packages", venv, version));
	return folders;
}

struct list
python_settings(const char *venv)
{
	const char *path = environment("PATH");
	struct list settings = {0};

	list_extend(&settings, WORDS(strf("VIRTUAL_ENV=%s", venv),
	                             strf("PATH=%s/bin:%s", venv, path ? path : "/usr/bin:/bin"),
	                             "PYTHONPATH=", "PYTHONHOME="));
	/* Copies, so that patching a package cannot reach uv's cache. */
	list_add(&settings, "UV_LINK_MODE=copy");
	return settings;
}

/* NULL takes torch from the default index. */
static const char *
torch_backend(void)
{
	const char *backend = plan()->torch_backend;

	if (backend)
		return same(backend, "default") ? NULL : backend;
	if (plan()->cuda)
		return "auto";
	return same(sys_platform(), "linux") ? "cpu" : NULL;
}

static const json *
indices_with_credentials(void)
{
	if (!plan()->index_credentials)
		return plan()->extra_pip_indices;
	const json *indices = private_load(PRIVATE_INDICES);
	if (!indices)
		die(EXIT_USAGE,
		    "the cache no longer has the credentials of extra_pip_indices; run ct-init again");
	return indices;
}

static struct list
index_arguments(const json *indices)
{
	struct list arguments = {0};

	/* As pip does, which is what the pack's users have. */
	list_add(&arguments, "--index-strategy=unsafe-best-match");
	if (torch_backend())
		list_add(&arguments, strf("--torch-backend=%s", torch_backend()));
	JSON_EACH (index, indices)
		list_add(&arguments, strf("--extra-index-url=%s", json_as_string(index)));
	return arguments;
}

struct list
uv_pip(const char *verb, const char *python)
{
	struct list argv = {0};

	list_extend(&argv, WORDS(uv_program(), "pip", verb, "--color=never", strf("--python=%s", python)));
	/* pip ignores a pack's [tool.uv] and uv.toml. Unlike --no-config, this keeps the user's settings. */
	list_extend(&argv, WORDS("--project=/", "--no-sources"));
	list_extend(&argv, index_arguments(indices_with_credentials()).items);
	return argv;
}

bool
uv_unpack(const char *const *wanted, const char *python, const char *folder)
{
	struct list argv = uv_pip("install", python);
	struct capture said = {.merge = true};

	list_extend(&argv, WORDS("--no-deps", "--only-binary=:all:", "--target", folder));
	list_extend(&argv, wanted);
	struct command command = {.argv = argv.items, .env = WORDS("UV_HTTP_RETRIES=0")};
	bool is_unpacked = proc_run(&command, UNPACK_SECONDS, &said) == 0;
	if (!is_unpacked)
		trace("going on without %s: uv %s", argv.items[argv.count - 1], said.ending);
	return is_unpacked;
}

const char *
uv_newest(const char *const *packages, const char *python, const char *remedy)
{
	const char *wishes = strf("%s/newest.in", rundir_workspace()), *pin = strf("%s==", *packages);
	struct list argv = uv_pip("compile", python), names = {0};

	list_extend(&names, packages);
	const char *text = list_join(&names, "\n");
	file_write(wishes, text, strlen(text));
	list_extend(&argv, WORDS("--no-header", "--no-annotate", wishes));
	const char *output = task_run((struct task){
	    .doing = strf("looking for the newest %s", *packages),
	    .command = {.argv = argv.items, .folder = "/"},
	    .fault = EXIT_USAGE,
	    .remedy = remedy,
	});
	struct list lines = text_split(output, "\n");
	LIST_EACH (line, lines)
		if (starts_with(line, pin))
			return copy_bytes(line + strlen(pin), strcspn(line + strlen(pin), "+ "));
	die(EXIT_TOOL, "uv named no version of %s; name one under [test]", *packages);
}

char *
uv_circumstances(void)
{
	const char *config = environment("XDG_CONFIG_HOME"), *home = environment("HOME");
	struct list settings = index_arguments(plan()->extra_pip_indices);
	struct buf config_text = {0};

	for (char **setting = environ; *setting; setting++)
		if (starts_with(*setting, "UV_") && !starts_with(*setting, "UV_OFFLINE="))
			list_add(&settings, *setting);
	list_sort(&settings);
	file_read(strf("%s/uv/uv.toml", config ? config : strf("%s/.config", home ? home : "")), MIB,
	          &config_text);
	/* A digest of this is published, against which a password could be guessed. */
	secret_add_urls("uv_toml", buf_text(&config_text));
	return mask_string(strf("%s\n%s", list_join(&settings, "\n"), buf_text(&config_text)));
}
