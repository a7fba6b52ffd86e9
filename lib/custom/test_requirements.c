#include "custom/test_requirements.h"

#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "base/toml.h"
#include "install/python.h"
#include "install/task.h"
#include "run/plan.h"
#include "run/rundir.h"

/* How uv pip install --dry-run lists a package that it would add. */
#define WOULD_ADD " + "

/* Those for testing, or else those for developing, which often bring linters too. */
static const char *const purposes[][4] = {{"test", "tests", "testing"}, {"dev"}};

static void
add_files(struct list *wanted, const char *folder, const char *const *names)
{
	for (; *names; names++) {
		for (const char *const *file =
		         WORDS(strf("requirements-%s.txt", *names), strf("requirements_%s.txt", *names),
		               strf("%s-requirements.txt", *names));
		     *file; file++) {
			const char *option = strf("--requirement=%s/%s", folder, *file);
			if (file_exists(strf("%s/%s", folder, *file)) && !list_has(wanted, option))
				list_add(wanted, option);
		}
	}
}

static void
add_groups(struct list *wanted, const json *project, const char *const *names)
{
	const json *tables[] = {json_get(json_get(project, "project"), "optional-dependencies"),
	                        json_get(project, "dependency-groups")};

	for (; *names; names++)
		for (size_t i = 0; i < COUNT(tables); i++)
			JSON_EACH (requirement, json_get(tables[i], *names))
				if (json_as_string(requirement) && *json_as_string(requirement) != '-')
					list_add(wanted, json_as_string(requirement));
}

/* As arguments of uv. */
static struct list
find_requirements(const char *pack, const struct list *tests)
{
	const char *manifest = strf("%s/pyproject.toml", pack);
	char *error = NULL;
	const json *project = file_exists(manifest) ? toml_load(manifest, &error) : NULL;
	struct list wanted = {0};

	LIST_EACH (test, *tests)
		if (!same(test, ".") && file_exists(strf("%s/%s/requirements.txt", pack, test)))
			list_add(&wanted, strf("--requirement=%s/requirements.txt", test));
	for (size_t i = 0; i < COUNT(purposes) && (i == 0 || !wanted.count); i++) {
		add_files(&wanted, pack, purposes[i]);
		LIST_EACH (test, *tests)
			for (const char *folder = test; !same(folder, ".");
			     folder = strchr(folder, '/') ? path_parent(folder) : ".")
				add_files(&wanted, strf("%s/%s", pack, folder), purposes[i]);
		add_groups(&wanted, project, purposes[i]);
	}
	return wanted;
}

static const char *
run_uv(const char *python, const char *pack, const char *const *options, const struct list *packages)
{
	struct list argv = uv_pip("install", python);

	list_extend(&argv, options);
	list_extend(&argv, packages->items);
	return task_run((struct task){
	    "installing the tests' requirements", {.argv = argv.items, .folder = pack}, .fault = EXIT_PACK});
}

const char *
test_requirements_install(const char *python, const char *pack, const struct list *tests)
{
	const char *folder = strf("%s/test-packages", rundir_workspace());
	struct list wanted = find_requirements(pack, tests), missing = {0};

	list_add(&wanted, "pytest");
	/* With --target alone, uv would not see what the environment has, and fetch torch again. */
	struct list lines = text_split(run_uv(python, pack, WORDS("--dry-run"), &wanted), "\n");
	LIST_EACH (line, lines)
		if (starts_with(line, WOULD_ADD) && !ends_with(line, strf("/%s", path_base(pack))))
			list_add(&missing, line + strlen(WOULD_ADD));
	file_remove(folder);
	if (missing.count)
		run_uv(python, pack, WORDS("--no-deps", strf("--target=%s", folder)), &missing);
	return folder;
}
