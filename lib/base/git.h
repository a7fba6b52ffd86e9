/* git, run so that it never prompts, has a deadline, and shows credentials to nobody but their host. */
#ifndef CT_BASE_GIT_H
#define CT_BASE_GIT_H

#include "base/proc.h"

/* Whether source has the form of a git URL or of owner/repo. Look for a local folder first. */
bool git_is_remote(const char *source);
/* The source without any credentials typed in it: fit for a message or a file. */
char *git_public(const char *source);
/* The same, with owner/repo spelt out as a GitHub URL. An absolute path stays as it is. */
char *git_url(const char *source);
/* The folder name that a clone gets. */
char *git_repository_name(const char *source);

/*
 * Run git in a folder, and return what proc_run does. When it talks to a remote, give that as source, as
 * typed, and as git_url(source) among the arguments. Otherwise source is NULL.
 */
int git_run(const char *folder, const char *source, const char *const *arguments, double timeout_seconds,
            struct capture *capture);
/* The trimmed output of a local command; NULL when it fails or prints nothing. */
char *git_output(const char *folder, const char *const *arguments);
/* The commit that a revision names, or NULL. */
char *git_commit(const char *folder, const char *revision);

/*
 * Replace the folder into with a shallow clone of a URL, owner/repo or absolute path, submodules
 * included, at a branch, tag or commit (NULL for HEAD). Returns EXIT_PASSED; or, with one line in *error,
 * EXIT_USAGE when there is no such repository or revision and EXIT_TOOL for anything else.
 */
enum exit_code git_clone(const char *source, const char *revision, const char *into, double timeout_seconds,
                         char **error);

#endif
