#include "plan/github_workflow.h"

#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "base/git.h"
#include "base/home.h"
#include "base/json.h"
#include "base/text.h"
#include "plan/pack.h"

#define PLAIN "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./"

static const char *
known(const char *given, const char *key, const char *option, const char *what)
{
	/* mk/origin.sh writes it. */
	const char *value = given ? given : json_string(json_load(home_data("origin.json")), key);

	if (!value || !*value)
		die(EXIT_USAGE, "this ct was not built in a clone of a repository on GitHub; name ct's own "
		                "with --ct-repository OWNER/REPO, and a commit or tag with --ct-revision");
	if (value[strspn(value, PLAIN)])
		die(EXIT_USAGE, "%s must be %s, not \"%s\"", option, what, value);
	return value;
}

/* Where the pack lies in its repository, as YAML. */
static const char *
pack_path(const char *pack)
{
	if (!is_folder(pack))
		die(EXIT_USAGE, "--github needs the pack's folder, and there is none at %s", pack);
	const char *prefix =
	    find_program("git") ? git_output(pack, WORDS("rev-parse", "--show-prefix")) : NULL;
	if (contains(prefix, "${{"))
		die(EXIT_USAGE, "GitHub would expand the ${{ in the path %s; rename the folder", prefix);
	return prefix ? json_text(json_new_string(copy_bytes(prefix, strlen(prefix) - 1))) : ".";
}

/* The workflow starts in the repository's top folder. */
static const char *
config_option(const struct run_options *options)
{
	const char *top =
	    find_program("git") ? git_output(options->pack, WORDS("rev-parse", "--show-toplevel")) : NULL;
	const char *path =
	    path_within(path_absolute(options->config), path_absolute(text_or(top, options->pack)));

	if (!path || !file_exists(options->config))
		die(EXIT_USAGE, "-c: the workflow would not find %s; name a file in the pack's repository",
		    options->config);
	return strf("--config=%s", path);
}

/* A line each, for a block of YAML. */
static const char *
carried_options(const struct run_options *options)
{
	struct list typed = run_options_typed();
	struct buf lines = {0};

	LIST_EACH (option, typed) {
		const char *name = copy_bytes(option, strcspn(option, "="));
		if (any_word(same, name, WORDS("--github", "--ct-repository", "--ct-revision")))
			continue;
		bool is_portable = any_word(same, name,
		                            WORDS("--config", "--workflow", "--node", "--comfyui-version",
		                                  "--frontend-version", "--torch-version", "--torch-backend",
		                                  "--offline", "--novram", "--no-shots", "--fresh",
		                                  "--fail-fast", "--quiet", "--verbose")) ||
		                   (same(name, "--comfyui") && source_is_remote(options->comfyui) &&
		                    same(options->comfyui, git_public(options->comfyui)));
		if (!is_portable || starts_with(option, "--workflow=/"))
			die(EXIT_USAGE,
			    "the workflow cannot take %s, which is about this machine or this run; drop it%s",
			    name,
			    same(name, "--models") ? ", or name a folder of the repository as [test] models"
			                           : "");
		const char *line = same(name, "--config") ? config_option(options) : option;
		if (contains(line, "${{") || line[strcspn(line, "\r\n")])
			die(EXIT_USAGE,
			    "the value of %s has a ${{ or a line break, which GitHub would not pass on as it "
			    "is",
			    name);
		buf_printf(&lines, "            %s\n", line);
	}
	return buf_text(&lines);
}

void
github_workflow_print(const struct run_options *options)
{
	const char *repository =
	    known(options->ct_repository, "repository", "--ct-repository", "ct's OWNER/REPO");
	const char *revision =
	    known(options->ct_revision, "revision", "--ct-revision", "a commit or tag of ct");
	const char *pack = pack_path(options->pack);
	struct buf template = {0};

	if (text_split(repository, "/").count != 2)
		die(EXIT_USAGE, "--ct-repository must be ct's OWNER/REPO, not \"%s\"", repository);
	home_read("tools/github-workflow.yml", &template);
	char *text = text_replace(template.data, "@REPOSITORY@", repository);
	text =
	    text_replace(text_replace(text, "@REVISION@", revision), "@OPTIONS@\n", carried_options(options));
	fputs(text_replace(text, "@PACK@", pack), stdout);
}
