#include "plan/since.h"

#include <string.h>

#include "base/git.h"
#include "base/home.h"
#include "base/text.h"
#include "run/rundir.h"

#define COMFYUI "--comfyui="

/* The same run on the old code. Each shard takes all nodes, since the two sides may divide them otherwise. */
static struct list
old_side_command(const char *commit, const char *pack)
{
	struct list typed = run_options_typed(), words = {0};

	LIST_EACH (word, typed)
		if (!any_word(starts_with, word,
		              WORDS("--dir=", "--since=", "--shard=", "--verbose", "--pdb", "--fresh")))
			list_add(&words, starts_with(word, COMFYUI)
			                     ? strf(COMFYUI "%s", git_public(word + strlen(COMFYUI)))
			                     : word);
	list_extend(&words, WORDS("--old-side", strf("--since=%s", commit), "--", pack));
	return words;
}

json *
since_describe(const struct run_options *options, const struct pack *pack, struct list *warnings)
{
	if (source_is_remote(options->pack) || !find_program("git") ||
	    !git_output(pack->dir, WORDS("rev-parse", "--git-dir")))
		die(EXIT_USAGE, "--since needs a pack in a git repository on this machine, and %s is in none",
		    pack->source);
	const char *commit = git_commit(pack->dir, options->since);
	if (!commit)
		die(EXIT_USAGE,
		    "the pack has no revision \"%s\"; name a branch, tag or commit that it has, and in a "
		    "shallow clone fetch that first",
		    options->since);
	if (!git_output(pack->dir, WORDS("ls-tree", commit, "--", "__init__.py"))) {
		list_add(warnings, strf("the pack was not there at %s, so all of it is new", options->since));
		return NULL;
	}
	json *since = json_new_with("revision", options->since);
	struct list command = old_side_command(commit, pack->dir);
	json_set_string(since, "commit", commit);
	json_set(since, "command", json_new_strings(&command));
	return since;
}

void
since_take_old_code(json *plan, const struct run_options *options)
{
	json *pack = json_get(plan, "pack");
	struct pack old = pack_open(json_string(pack, "dir"), options->since, workspace_path("source"));

	json_set_string(pack, "dir", old.dir);
	json_set_string(pack, "commit", git_commit(old.dir, "HEAD"));
	json_set_string(pack, "branch", options->since);
	json_set_flag(plan, "is_old_side", true);
	json_set(plan, "expected_nodes", json_new_array());
	/* It runs first, on cold caches, and what it leaves out cannot be compared in any later run. */
	json *smoke = json_get(plan, "smoke");
	json_set_number(smoke, "budget", 2 * json_number(smoke, "budget"));
}
