#include "base/git.h"

#include <stdlib.h>
#include <string.h>

#include "base/cli.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/home.h"
#include "base/spelling.h"
#include "base/text.h"

#define GITHUB "https://github.com"
#define HEX_DIGITS "0123456789abcdefABCDEF"
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"

static const char *const settings[] = {
    /* Never ask. */
    "GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "GCM_INTERACTIVE=never", "SSH_ASKPASS=false",
    "SSH_ASKPASS_REQUIRE=force",
    /* Leave the repository as it is, and speak the language that explain_failure reads. */
    "GIT_OPTIONAL_LOCKS=0", "LC_ALL=C",
    /* Set when we are run from a hook, and about some other repository. */
    "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", NULL};

struct remote {
	char *public;
	char *origin; /* scheme://host, for HTTP alone */
	char *user, *password;
};

static struct remote
parse_remote(const char *source)
{
	struct remote remote = {.public = copy_string(source)};
	const char *separator = strstr(source, "://");

	if (!separator)
		return remote;
	const char *authority = separator + strlen("://"), *host = authority;
	const char *path = authority + strcspn(authority, "/");
	for (const char *at = authority; at < path; at++)
		if (*at == '@')
			host = at + 1;
	int scheme_length = (int)(authority - source);
	const char *user_end = host == authority ? host : authority + strcspn(authority, ":@");
	/* To ssh, the user is part of the address. */
	if (contains(copy_bytes(source, (size_t)scheme_length), "ssh")) {
		if (host != authority)
			remote.public = strf("%.*s@%s", (int)(user_end - source), source, host);
		return remote;
	}
	remote.public = strf("%.*s%s", scheme_length, source, host);
	remote.origin = strf("%.*s%.*s", scheme_length, source, (int)(path - host), host);
	if (host != authority) {
		remote.user = spelling_url_decoded(copy_bytes(authority, (size_t)(user_end - authority)));
		remote.password = spelling_url_decoded(
		    user_end + 1 < host ? copy_bytes(user_end + 1, (size_t)(host - user_end - 2)) : "");
	}
	return remote;
}

static bool
is_owner_and_repository(const char *source)
{
	size_t owner = strspn(source, NAME_CHARACTERS);

	if (!owner || source[owner] != '/')
		return false;
	const char *repository = source + owner + 1;
	return *repository && !repository[strspn(repository, NAME_CHARACTERS ".")];
}

bool
git_is_remote(const char *source)
{
	size_t first = strcspn(source, "/:");
	bool scp_style = source[first] == ':' && memchr(source, '@', first);

	return contains(source, "://") || scp_style || is_owner_and_repository(source);
}

char *
git_public(const char *source)
{
	return parse_remote(source).public;
}

char *
git_url(const char *source)
{
	return is_owner_and_repository(source) ? strf(GITHUB "/%s", source) : git_public(source);
}

char *
git_repository_name(const char *source)
{
	struct list parts = text_split(git_public(source), "/:");

	if (parts.count > 1 && same(parts.items[parts.count - 1], ".git"))
		parts.count--;
	const char *last = parts.count ? parts.items[parts.count - 1] : "";
	return path_safe_name(
	    copy_bytes(last, strlen(last) - (ends_with(last, ".git") ? strlen(".git") : 0)));
}

static const char *
github_token(void)
{
	const char *token = NULL;

	for (const char *const *name = WORDS("NODE_PAT", "GH_TOKEN", "GITHUB_TOKEN"); *name && !token; name++)
		token = environment(*name);
	return token;
}

/* A helper answers only when this origin asks. It replaces the user's, which might store the secret. */
static void
offer_credentials(struct list *argv, struct list *env, const char *origin, const char *user,
                  const char *password)
{
	char *variable = strf("CT_GIT_LOGIN_%zu", env->count);

	list_add(env, strf("%s=username=%s\npassword=%s", variable, user, password));
	list_extend(argv, WORDS("-c", strf("credential.%s.helper=", origin), "-c",
	                        strf("credential.%s.helper=!f() { printenv %s; }; f", origin, variable)));
}

int
git_run(const char *folder, const char *source, const char *const *arguments, double timeout_seconds,
        struct capture *capture)
{
	struct list argv = {0}, env = {0};

	list_extend(&env, settings);
	/* In a container the pack often belongs to another user. We are about to run its code anyway. */
	list_extend(&argv,
	            WORDS(need_program("git"), "-c", "safe.directory=*", "-c", "core.fsmonitor=false"));
	if (source) {
		struct remote remote = parse_remote(source);
		if (github_token())
			offer_credentials(&argv, &env, GITHUB, "x-access-token", github_token());
		if (remote.user && (*remote.password || !same(remote.origin, GITHUB) || !github_token()))
			offer_credentials(&argv, &env, remote.origin, remote.user, remote.password);
	}
	list_extend(&argv, arguments);
	struct command command = {.argv = argv.items, .folder = folder, .env = env.items};
	return proc_run(&command, timeout_seconds, capture);
}

char *
git_output(const char *folder, const char *const *arguments)
{
	struct capture capture = {0};

	if (git_run(folder, NULL, arguments, 60, &capture) != 0)
		return NULL;
	char *output = text_trim(capture.out.data);
	return *output ? output : NULL;
}

char *
git_commit(const char *folder, const char *revision)
{
	return git_output(folder, WORDS("rev-parse", "--quiet", "--verify", "--end-of-options",
	                                strf("%s^{commit}", revision)));
}

static const char *
first_complaint(const struct capture *capture)
{
	struct list lines = text_split(buf_text(&capture->err), "\r\n");

	if (!capture->timed_out)
		LIST_EACH (line, lines)
			if (starts_with(line, "fatal: ") || starts_with(line, "error: ") ||
			    starts_with(line, "ssh: "))
				return strchr(line, ' ') + 1;
	return strf("git %s", capture->ending);
}

static enum exit_code
explain_failure(const char *source, const struct capture *capture, char **error)
{
	static const char no_revision[] = "name a branch, tag or commit that it has";
	static const char no_repository[] = "check the address; a private repository needs credentials, "
	                                    "for GitHub in NODE_PAT, GH_TOKEN or GITHUB_TOKEN";
	static const char *const mistakes[][2] = {
	    {"not found in upstream", no_revision},
	    {"invalid reference", no_revision},
	    {"not found", no_repository},
	    {"does not exist", no_repository},
	    {"does not appear to be a git", no_repository},
	    {"could not read Username", no_repository},
	    {"Authentication failed", no_repository},
	    {"Permission denied (publickey", no_repository},
	    {"returned error: 403", no_repository},
	};
	const char *remedy = NULL;

	for (size_t i = 0; i < COUNT(mistakes) && !remedy; i++)
		if (contains(capture->err.data, mistakes[i][0]))
			remedy = mistakes[i][1];
	*error = strf("cannot clone %s: %s; %s", git_url(source), first_complaint(capture),
	              remedy ? remedy : "check the network and the address");
	return remedy ? EXIT_USAGE : EXIT_TOOL;
}

static bool
looks_like_commit(const char *revision)
{
	return revision && strlen(revision) >= 7 && !revision[strspn(revision, HEX_DIGITS)];
}

/* A local repository has its submodules at hand, whatever their addresses are. */
static struct list
submodule_update(const char *source, const char *clone)
{
	const char *paths = *source == '/'
	                        ? git_output(clone, WORDS("config", "-f", ".gitmodules", "--get-regexp",
	                                                  "^submodule\\..*\\.path$"))
	                        : NULL;
	struct list rows = text_split(text_or(paths, ""), "\n"), arguments = {0};

	LIST_EACH (row, rows) {
		const char *end = strstr(row, ".path "),
		           *local = end ? strf("%s/%s", source, end + strlen(".path ")) : NULL;
		if (local && !path_climbs(local) && file_exists(strf("%s/.git", local)))
			list_extend(&arguments, WORDS("-c", "protocol.file.allow=always", "-c",
			                              strf("%.*s.url=%s", (int)(end - row), row, local)));
	}
	list_extend(&arguments, WORDS("submodule", "--quiet", "update", "--init", "--recursive"));
	return arguments;
}

enum exit_code
git_clone(const char *source, const char *revision, const char *into, double timeout_seconds, char **error)
{
	double deadline = clock_now() + timeout_seconds;
	struct capture capture = {0};
	struct list clone = {0};
	bool by_commit = looks_like_commit(revision);

	list_extend(&clone, WORDS("clone", "--quiet", "--no-local"));
	/* No server resolves a short hash, so a commit needs the history, if not the old files. */
	list_extend(&clone, by_commit ? WORDS("--filter=blob:none", "--no-checkout") : WORDS("--depth=1"));
	if (revision && !by_commit)
		list_add(&clone, strf("--branch=%s", revision));
	list_extend(&clone, WORDS("--", git_url(source), into));
	file_remove(into);
	int status = git_run(NULL, source, clone.items, timeout_seconds, &capture);
	if (status == 0 && by_commit)
		status = git_run(into, source, WORDS("checkout", "--quiet", revision, "--"),
		                 deadline - clock_now(), &capture);
	if (status == 0 && file_exists(strf("%s/.gitmodules", into)))
		status = git_run(into, source, submodule_update(source, into).items, deadline - clock_now(),
		                 &capture);
	*error = NULL;
	if (status == 0)
		return EXIT_PASSED;
	file_remove(into);
	return explain_failure(source, &capture, error);
}
