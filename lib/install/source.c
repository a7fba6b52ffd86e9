#include "install/source.h"

#include <string.h>

#include "base/file.h"
#include "base/git.h"
#include "base/home.h"
#include "base/text.h"
#include "base/wake.h"
#include "install/task.h"

#define ASK_SECONDS 120

char *
source_tree(const struct cache_entry *entry)
{
	return strf("%s/tree", entry->folder);
}

/* What the remote says that the revision names, as text to key on; NULL when it says nothing. */
static const char *
ask_remote(const char *source, const char *revision)
{
	const char *branch = revision ? strf("refs/heads/%s", revision) : "HEAD";
	const char *tag = revision ? strf("refs/tags/%s", revision) : NULL;
	struct capture answer = {0};

	int status = git_run(NULL, source, WORDS("ls-remote", "--", git_url(source), branch, tag),
	                     task_timeout() < ASK_SECONDS ? task_timeout() : ASK_SECONDS, &answer);
	wake_die_if_stopped();
	if (answer.timed_out)
		die(EXIT_TOOL, "%s does not answer: git %s; check the network", git_url(source),
		    answer.ending);
	return status == 0 && answer.out.length ? answer.out.data : NULL;
}

struct cache_entry
source_from_remote(const char *source, const char *revision)
{
	const char *meaning = ask_remote(source, revision);
	struct cache_entry entry = cache_open(cache_folder(CACHE_SOURCES, strf("%s\n%s", git_url(source),
	                                                                       meaning    ? meaning
	                                                                       : revision ? revision
	                                                                                  : "")));
	char *error;

	/* Without the remote's word, only a commit is sure to mean what it did. */
	if (entry.record &&
	    (meaning || (revision && starts_with(json_string(entry.record, "commit"), revision))))
		return entry;
	say("cloning %s%s%s", git_url(source), revision ? " at " : "", revision ? revision : "");
	cache_reset(&entry);
	enum exit_code outcome = git_clone(source, revision, source_tree(&entry), task_timeout(), &error);
	wake_die_if_stopped();
	if (outcome != EXIT_PASSED)
		die(outcome, "%s", error);
	const char *commit = git_output(source_tree(&entry), WORDS("rev-parse", "HEAD"));
	file_remove(strf("%s/.git", source_tree(&entry)));
	cache_publish(&entry, json_new_with("commit", commit));
	return entry;
}

struct cache_entry
source_from_repository(const char *folder, const char *revision)
{
	const char *commit = git_commit(folder, revision ? revision : "HEAD");
	struct capture git = {0};

	if (!commit && revision)
		commit = git_commit(folder, strf("origin/%s", revision));
	wake_die_if_stopped();
	if (!commit)
		die(EXIT_USAGE, "%s has no revision \"%s\"; name a branch, tag or commit that it has", folder,
		    revision ? revision : "HEAD");
	struct cache_entry entry = cache_open(cache_folder(CACHE_SOURCES, commit));
	if (entry.record)
		return entry;
	const char *archive = strf("%s/tree.tar", entry.folder);
	cache_reset(&entry);
	folder_make(source_tree(&entry));
	int status = git_run(folder, NULL, WORDS("archive", "-o", archive, commit), task_timeout(), &git);
	wake_die_if_stopped();
	if (status != 0)
		die(EXIT_TOOL, "cannot export %s: git %s: %s", folder, git.ending,
		    text_last_lines(git.err.data, 1));
	task_run((struct task){
	    .doing = strf("unpacking %s", folder),
	    .command = {.argv = WORDS(need_program("tar"), "-xf", archive), .folder = source_tree(&entry)},
	    .fault = EXIT_TOOL,
	});
	file_remove(archive);
	cache_publish(&entry, json_new_with("commit", commit));
	return entry;
}
