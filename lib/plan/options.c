#include "plan/options.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/git.h"
#include "base/text.h"
#include "run/rundir.h"

#define MOST_SHARDS 10000

static struct run_options given;
static const char *shard_text;

static const struct cli_option table[] = {
    {'n', "dry-run", NULL, "print the levels, with -v the workflows too, and do nothing",
     .flag = &given.dry_run},
    RUNDIR_OPTION,
    {'c', "config", "CONFIG", "read this in place of the pack's comfy-test.toml", .value = &given.config},
    {'W', "workflow", "WORKFLOW", "run only this one; may be repeated", .values = &given.workflows},
    {'b', "branch", "BRANCH", "the branch, tag or commit to test, in a clone", .value = &given.branch},
    {0, "node", "NAME", "run only this node's smoke cases; may be repeated", .values = &given.nodes},
    {0, "pdb", NULL, "with --node: stop in Python's debugger at an exception or a breakpoint",
     .flag = &given.pdb},
    {0, "since", "REV", "fail only for what is new since this commit, and say what changed",
     .value = &given.since},
    {0, "old-side", NULL, "with --since: test that commit's code, with today's config and workflows",
     .flag = &given.old_side},
    {0, "comfyui", "SRC", "ComfyUI's git URL, or a local repository or tree", .value = &given.comfyui,
     .environment = "CT_COMFYUI"},
    {0, "comfyui-version", "REV", "latest, oldest, a tag, a branch or a commit",
     .value = &given.comfyui_version},
    {0, "frontend-version", "VERSION", "X.Y.Z or latest, in place of the one that ComfyUI requires",
     .value = &given.frontend_version},
    {0, "torch-version", "VERSION", "X.Y.Z, latest, or torch/torchvision/torchaudio",
     .value = &given.torch_version, .environment = "COMFY_TEST_TORCH_VERSION"},
    {0, "torch-backend", "BACKEND", "uv's torch backend; \"default\" for the default index",
     .value = &given.torch_backend, .environment = "CT_TORCH_BACKEND"},
    {0, "python", "EXE", "use this environment, and install nothing into it", .value = &given.python,
     .environment = "CT_PYTHON"},
    {0, "server-url", "URL", "attach to a running server, and install nothing", .value = &given.server_url},
    {0, "models", "DIR", "let ComfyUI see the models in this folder", .value = &given.models},
    {0, "offline", NULL, "do not ask the Hugging Face hub for outlines", .flag = &given.offline},
    {0, "cuda", NULL, "take the CUDA lane", .flag = &given.cuda},
    {0, "novram", NULL, "pass --novram to ComfyUI", .flag = &given.novram},
    {0, "no-shots", NULL, "take no screenshots", .flag = &given.no_shots},
    {0, "fresh", NULL, "ignore cached environments", .flag = &given.fresh},
    {0, "fail-fast", NULL, "stop at the first failure", .flag = &given.fail_fast},
    {0, "shard", "I/N", "run the I-th of N shares of the workflows", .value = &shard_text},
    {0, "watch", NULL, "run again whatever an edit affects, until interrupted", .flag = &given.watch},
    {0, "keep", NULL, "ct-init only: keep the installation, the server and unchanged results",
     .flag = &given.keep},
    {0, "github", NULL, "ct-init only: print a workflow for GitHub Actions, and do nothing",
     .flag = &given.github},
    {0, "ct-repository", "OWNER/REPO", "with --github: where ct is on GitHub", .value = &given.ct_repository},
    {0, "ct-revision", "REV", "with --github: the commit or tag of ct to use", .value = &given.ct_revision},
    {'q', "quiet", NULL, "print only problems and the closing summary", .flag = &given.quiet},
    {'v', "verbose", NULL, "also print each command, the installers' output and tracebacks",
     .flag = &given.verbose},
    {0},
};

/* A variable is a standing default, so it gives way to --server-url. An option that was typed conflicts. */
static void
drop_for_attach(const char **value, const char *option, const char *variable)
{
	if (*value && (!variable || *value != environment(variable)))
		die(EXIT_USAGE,
		    "--server-url uses a server as it is, so %s can have no effect; drop one of them",
		    option);
	*value = NULL;
}

static struct shard
parse_shard(const char *text)
{
	char *end;
	struct shard shard = {.index = strtol(text, &end, 10)};

	if (*end == '/')
		shard.count = strtol(end + 1, &end, 10);
	if (*end || shard.index < 1 || shard.index > shard.count || shard.count > MOST_SHARDS)
		die(EXIT_USAGE, "--shard %s: write I/N, with I from 1 to N and N at most %d, as in 2/3", text,
		    MOST_SHARDS);
	return shard;
}

static bool
is_default(const struct cli_option *option, const char *value)
{
	return value == rundir_default || (option->environment && value == environment(option->environment));
}

struct list
run_options_repeat(void)
{
	struct list words = {0};

	list_add(&words, "ct-run");
	for (const struct cli_option *option = table; option->help; option++) {
		const char *name = option->letter ? strf("-%c", option->letter) : strf("--%s", option->name);
		const char *value = option->value ? *option->value : NULL;
		/* A watch holds on to its run directory. */
		if (option->value == &rundir_name && given.watch)
			value = strf("%s/rerun", rundir_name);
		if (option->flag && *option->flag && option->flag != &given.fresh &&
		    option->flag != &given.watch && option->flag != &given.keep &&
		    option->flag != &given.quiet && option->flag != &given.pdb)
			list_add(&words, name);
		else if (value && !is_default(option, value) && value != shard_text)
			list_extend(&words, WORDS(name, git_public(value)));
	}
	if (!same(given.pack, "."))
		list_add(&words, git_public(given.pack));
	return words;
}

struct list
run_options_typed(void)
{
	struct list words = {0};

	for (const struct cli_option *option = table; option->help; option++) {
		const char *value = option->value ? *option->value : NULL;
		if (option->flag && *option->flag)
			list_add(&words, strf("--%s", option->name));
		if (value && !is_default(option, value))
			list_add(&words, strf("--%s=%s", option->name, value));
		LIST_EACH (each, option->values ? *option->values : (struct list){0})
			list_add(&words, strf("--%s=%s", option->name, each));
	}
	return words;
}

static void
refuse_together(bool is_given, const char *option, const char *other)
{
	if (is_given && other)
		die(EXIT_USAGE, "%s does not go with %s; drop one", option, other);
}

static void
check_since_and_nodes(void)
{
	refuse_together(given.since, "--since",
	                given.watch        ? "--watch"
	                : given.branch     ? "-b"
	                : given.server_url ? "--server-url"
	                                   : NULL);
	refuse_together(given.nodes.count, "--node",
	                given.workflows.count ? "-W"
	                : shard_text          ? "--shard"
	                : given.server_url    ? "--server-url"
	                                      : NULL);
	refuse_together(given.pdb, "--pdb", given.quiet ? "-q" : NULL);
	if (given.pdb && !given.nodes.count)
		die(EXIT_USAGE, "--pdb needs a node; name it with --node");
	if (given.pdb && !isatty(STDOUT_FILENO))
		die(EXIT_USAGE, "--pdb needs a terminal; run it at one, and do not redirect its output");
	if (given.old_side && !given.since)
		die(EXIT_USAGE, "--old-side needs --since");
	given.fail_fast &= !given.old_side;
}

struct run_options
run_options_parse(const char *program, const char *summary, int argc, char **argv)
{
	struct list operands = cli_parse(&(struct cli){program, "[PACK]", summary, 0, 1, table}, argc, argv);

	given.pack = operands.count ? operands.items[0] : ".";
	given.cuda |= same(environment("COMFY_TEST_CUDA"), "1");
	if (shard_text)
		given.shard = parse_shard(shard_text);
	if (given.quiet && given.verbose)
		die(EXIT_USAGE, "-q and -v contradict each other; drop one");
	if (!given.github && (given.ct_repository || given.ct_revision))
		die(EXIT_USAGE, "--ct-repository and --ct-revision go with ct-init --github");
	check_since_and_nodes();
	if (given.server_url) {
		drop_for_attach(&given.python, "--python", "CT_PYTHON");
		drop_for_attach(&given.models, "--models", NULL);
		drop_for_attach(&given.frontend_version, "--frontend-version", NULL);
	}
	return given;
}
