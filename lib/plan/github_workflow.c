#include "plan/github_workflow.h"

#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "base/git.h"
#include "base/home.h"
#include "base/json.h"
#include "base/text.h"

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
	fputs(text_replace(text_replace(text, "@REVISION@", revision), "@PACK@", pack), stdout);
}
