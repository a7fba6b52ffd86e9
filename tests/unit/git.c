/* Sources, credentials and the files of a pack. Nothing here uses the network. */
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/git.h"
#include "base/text.h"
#include "run/pack_files.h"
#include "tap.h"

static const char *scratch;

static void
test_sources(void)
{
	is(git_url("owner/re.po"), "https://github.com/owner/re.po", "owner/repo is on GitHub");
	is(git_url("https://me:p@ss@host.example/a@b"), "https://host.example/a@b",
	   "credentials are removed");
	is(git_url("ssh://git:secret@host.example/a"), "ssh://git@host.example/a", "ssh keeps its user");
	is(git_repository_name("git@host.example:Pack.git/"), "Pack", "a clone's name has no .git");
	is(git_repository_name("https://host.example/.."), "_.", "and cannot climb");
	ok(git_is_remote("git@host.example:a") && !git_is_remote("./a") && !git_is_remote("a/b/c") &&
	       !git_is_remote("a"),
	   "paths are not remote");
}

/* What git would send to an origin while it works on a source; NULL for nothing. */
static const char *
login(const char *source, const char *origin)
{
	const char *question = strf("url=%s\n\n", origin);
	struct capture capture = {.input = question, .input_length = strlen(question)};

	if (git_run(scratch, source, WORDS("credential", "fill"), 10, &capture) != 0)
		return capture.timed_out ? "a prompt" : NULL;
	return strstr(capture.out.data, "username=");
}

static void
test_credentials(void)
{
	const char *typed = "https://me:p%40ss$(x)@host.example/a";

	setenv("GITHUB_TOKEN", "third", 1);
	setenv("NODE_PAT", "first", 1);
	is(login("a/b", "https://github.com"), "username=x-access-token\npassword=first\n",
	   "GitHub gets the token");
	is(login("a/b", "http://github.com"), NULL, "but not in the clear");
	is(login("https://github.com.example/a", "https://github.com.example"), NULL, "no other host does");
	is(login(NULL, "https://github.com"), NULL, "nor does a local command");
	is(login(typed, "https://host.example"), "username=me\npassword=p@ss$(x)\n",
	   "typed credentials go to their host");
	is(login(typed, "https://other.example"), NULL, "and to no other");
	is(login("https://me:typed@github.com/a/b", "https://github.com"), "username=me\npassword=typed\n",
	   "they beat the token");
}

static void
shell(const char *script)
{
	struct capture capture = {.merge = true};
	struct command command = {.argv = WORDS("sh", "-ec", script), .folder = scratch};

	if (proc_run(&command, 60, &capture) != 0)
		die(EXIT_TOOL, "%s: %s", script, capture.out.data);
}

static const char *
files_of(const char *folder)
{
	struct list files = pack_files(strf("%s/%s", scratch, folder));

	return list_join(&files, ",");
}

static void
test_files(void)
{
	const char *expected = ".gitignore,a b.py,sub/é.py";

	shell(
	    "mkdir -p top/pack && cd top/pack && mkdir -p sub/run/steps __pycache__ && echo '*.log' "
	    ">.gitignore\n"
	    "touch 'a b.py' x.log sub/é.py sub/run/.ct-run sub/run/steps/x __pycache__/a.pyc && mkfifo pipe");
	is(files_of("top/pack"), expected, "a folder that is no repository");
	shell("git init -q top && echo /pack/ >top/.gitignore");
	is(files_of("top/pack"), expected, "a folder that its repository ignores");
	shell("echo 'a b.py' >top/.gitignore");
	is(files_of("top/pack"), ".gitignore,sub/é.py", "a folder of a repository");
	shell("cd top/pack && git init -q && touch gone && git add -f x.log gone && rm gone");
	is(files_of("top/pack"), ".gitignore,a b.py,sub/é.py,x.log",
	   "a repository: tracked files count while they exist");
	shell("mkdir outer && cd outer && git init -q && git init -q nested && git init -q module && mkdir "
	      "absent\n"
	      "touch nested/n module/m module/junk && echo junk >module/.git/info/exclude\n"
	      "for name in module absent; do git update-index --add --cacheinfo \"160000,$(printf %040d "
	      "1),$name\"; done");
	is(files_of("outer"), "module/m,nested/n", "submodules and nested repositories");
}

static void
test_links(void)
{
	const char *pack = strf("%s/links", scratch), *copy = strf("%s/copy", scratch);

	shell(
	    "mkdir -p links/sub models && cd links && touch a ../models/big\n"
	    "ln -s \"$PWD/a\" sub/absolute; ln -s .. sub/loop; ln -s ../models models; ln -s gone dangling");
	is(files_of("links"), "a,dangling,models,sub/absolute,sub/loop", "links are not followed");
	struct list files = pack_files(pack);
	pack_copy(pack, &files, copy);
	is(files_of("copy"), "a,models,sub/absolute,sub/loop", "a dangling link is not copied");
	is(path_absolute(strf("%s/sub/loop/sub/absolute", copy)), strf("%s/a", copy),
	   "links into the pack move with it");
	is(path_absolute(strf("%s/models", copy)), strf("%s/models", scratch), "others keep their target");
}

int
main(void)
{
	char name[] = "/tmp/ct-test.XXXXXX";

	if (!mkdtemp(name))
		die(EXIT_TOOL, "cannot make a scratch folder:");
	scratch = path_absolute(name);
	setenv("CT_CACHE", strf("%s/cache", scratch), 1);
	setenv("GIT_CONFIG_GLOBAL", "/dev/null", 1);
	setenv("GIT_CONFIG_NOSYSTEM", "1", 1);
	test_sources();
	test_credentials();
	test_files();
	test_links();
	file_remove(scratch);
	return tap_done();
}
