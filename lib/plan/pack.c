#include "plan/pack.h"

#include <string.h>

#include "base/cli.h"
#include "base/file.h"
#include "base/git.h"
#include "base/home.h"
#include "base/text.h"
#include "base/toml.h"
#include "run/pack_files.h"
#include "run/witness.h"

#define CLONE_TIMEOUT_SECONDS 1800

bool
source_is_remote(const char *source)
{
	/* Where packs/ exists, packs/mine is a mistyped folder and not a repository on GitHub. */
	bool under_folder = strchr(source, '/') && is_folder(path_parent(source));

	return git_is_remote(source) && !file_exists(source) && !under_folder;
}

static const char *
fetch(const char *source, const char *branch, const char *clones)
{
	char *dir = strf("%s/%s", clones, git_repository_name(source)), *error;

	file_remove(clones);
	enum exit_code code = git_clone(source, branch, dir, CLONE_TIMEOUT_SECONDS, &error);
	if (code != EXIT_PASSED)
		die(code, "%s", error);
	return path_absolute(dir);
}

/* The pack may be a part of its repository. */
static const char *
fetch_from_folder(const char *folder, const char *revision, const char *clones)
{
	const char *top = git_output(folder, WORDS("rev-parse", "--show-toplevel"));

	if (!top)
		die(EXIT_USAGE, "%s is in no git repository, so it has no revision \"%s\"", folder, revision);
	const char *commit = git_commit(folder, revision);
	if (!commit)
		die(EXIT_USAGE, "%s has no revision \"%s\"; name a branch, tag or commit that it has", folder,
		    revision);
	const char *prefix = git_output(folder, WORDS("rev-parse", "--show-prefix"));
	return path_absolute(strf("%s/%s", fetch(top, commit, clones), prefix ? prefix : ""));
}

struct pack
pack_open(const char *source, const char *branch, const char *clones)
{
	struct pack pack = {.source = git_public(source), .branch = branch};

	if (source_is_remote(source))
		pack.dir = fetch(source, branch, clones);
	else if (!is_folder(source))
		die(EXIT_USAGE, "%s %s; name the pack's folder, a git URL or owner/repo", pack.source,
		    file_exists(source) ? "is not a folder" : "does not exist");
	else if (branch)
		pack.dir = fetch_from_folder(source, branch, clones);
	else
		pack.dir = path_absolute(source);
	if (!file_exists(strf("%s/__init__.py", pack.dir)))
		die(EXIT_USAGE,
		    "%s has no __init__.py, so ComfyUI would not load it; name the pack's top folder",
		    same(source, ".") ? pack.dir : pack.source);
	const char *name = path_base(pack.dir);
	if (ends_with(name, ".disabled") || same(name, WITNESS_PACK))
		die(EXIT_USAGE, "ComfyUI would not load a pack named %s; rename the folder", name);
	return pack;
}

/* GitHub Actions may check out a bare commit. Its variables say nothing about other repositories. */
static const char *
branch_in_ci(const struct pack *pack, const char *commit)
{
	const char *proposed = environment("GITHUB_HEAD_REF"), *workspace = environment("GITHUB_WORKSPACE");

	if (same(commit, environment("GITHUB_SHA")))
		return proposed ? proposed : environment("GITHUB_REF_NAME");
	return workspace && same(pack->dir, path_absolute(workspace)) ? proposed : NULL;
}

static void
describe_revision(const struct pack *pack, json *description)
{
	const char *commit = NULL, *branch = pack->branch;

	/* A pack that merely lies inside another project's checkout does not have that project's commit. */
	if (find_program("git") && git_output(pack->dir, WORDS("ls-files", "--", "__init__.py"))) {
		commit = git_output(pack->dir, WORDS("rev-parse", "--verify", "--quiet", "HEAD"));
		if (!branch)
			branch = git_output(pack->dir, WORDS("symbolic-ref", "--short", "--quiet", "HEAD"));
		if (!branch)
			branch = branch_in_ci(pack, commit);
	}
	json_set_string(description, "commit", commit);
	json_set_string(description, "branch", branch);
}

static const char *
project_name(const struct pack *pack, struct list *warnings)
{
	char *path = strf("%s/pyproject.toml", pack->dir), *error = NULL;
	const json *document = file_exists(path) ? toml_load(path, &error) : NULL;

	if (error)
		list_add(warnings,
		         strf("pyproject.toml: %s; correct it, or the pack's name stays unknown", error));
	return json_string(json_get(document, "project"), "name");
}

json *
pack_describe(const struct pack *pack, struct list *warnings)
{
	json *description = json_new_object();
	struct list empty = pack_empty_submodules(pack->dir);

	LIST_EACH (submodule, empty)
		list_add(
		    warnings,
		    strf("the submodule %s is empty, so the pack is tested without it; run `git submodule "
		         "update --init --recursive`, or give actions/checkout \"submodules: recursive\"",
		         submodule));
	json_set_string(description, "name", path_safe_name(path_base(pack->dir)));
	json_set_string(description, "dir", pack->dir);
	json_set_string(description, "source", pack->source);
	describe_revision(pack, description);
	json_set_string(description, "project_name", project_name(pack, warnings));
	return description;
}

void
pack_take_registry_name(json *description)
{
	const char *id = json_string(description, "project_name");

	if (id && *id)
		json_set_string(description, "name", path_safe_name(text_lower(text_trim(id))));
}
