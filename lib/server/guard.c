#include "server/guard.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/landlock.h"
#include "base/text.h"
#include "run/journal.h"
#include "run/lines.h"
#include "run/rundir.h"
#include "run/server_flags.h"
#include "run/witness.h"
#include "server/http.h"

#define REQUEST_SECONDS 60

static const char *
in_folder(const char *name)
{
	return tree_place_path(strf("guard%s", name));
}

const char *
guard_home(void)
{
	return in_folder("/home");
}

const char *
guard_originals(void)
{
	return in_folder("/originals");
}

static const char *
journal(void)
{
	static const char *path;

	return path ? path : (path = in_folder("/attempts.ndjson"));
}

const char *
guard_means(void)
{
	return landlock_is_available() ? "landlock" : "audit-hook";
}

static struct list
free_folders(void)
{
	struct list folders = {0};

	list_extend(&folders, WORDS(in_folder(""), server_database_folder(), lines_folder(),
	                            path_parent(witness_stacks_file())));
	return folders;
}

int
guard_open_rules(const struct installation *install)
{
	struct list writable = free_folders();

	folder_make(in_folder(""));
	folder_make(lines_folder());
	/* CUDA opens its devices for writing, and names its threads through /proc. */
	list_extend(&writable,
	            WORDS(path_absolute(install->comfyui_dir), run_path("server.log"), "/dev", "/proc"));
	int rules = landlock_rules(&writable);
	if (rules < 0 && landlock_is_available())
		die(EXIT_TOOL, "cannot make the guard's rules:");
	return rules < 0 ? 0 : rules;
}

bool
guard_enforce_rules(void)
{
	return landlock_enforce(GUARD_RULES_FD);
}

void
guard_add_settings(struct list *env)
{
	folder_make(guard_home());
	list_extend(env, WORDS(strf("HOME=%s", guard_home()), strf("TMPDIR=%s", guard_home()),
	                       "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"));
}

bool
guard_switch_on(const char *url, enum guard guard)
{
	json *settings = json_new_object();
	struct list folders = free_folders();

	file_remove(journal());
	folder_make(guard_home());
	json_set_string(settings, "tree", path_absolute(installation_need()->comfyui_dir));
	json_set(settings, "free", json_new_strings(&folders));
	json_set_string(settings, "journal", journal());
	json_set_string(settings, "temporary", guard_home());
	json_set_string(settings, "home", guard == GUARD_ISOLATED ? guard_home() : NULL);
	json_set_string(settings, "originals", guard == GUARD_ISOLATED ? guard_originals() : NULL);
	json_set_flag(settings, "for_cases", guard == GUARD_ISOLATED);
	json_set_number(settings, "port", (double)strtol(strrchr(url, ':') + 1, NULL, 10));
	json_set(settings, "rules", landlock_is_available() ? json_object_new_int(GUARD_RULES_FD) : NULL);
	struct reply reply = http_post(url, "/ct/guard", json_text(settings), clock_now() + REQUEST_SECONDS);
	const json *answer = http_json(reply);
	if (!json_has(answer, "binds_all"))
		die(EXIT_TOOL, "cannot switch the guard on (%s); see %s/server.log", http_describe(&reply),
		    rundir_name);
	return json_flag(answer, "binds_all");
}

bool
guard_has_attempts(void)
{
	return file_size(journal()) > 0;
}

json *
guard_take_attempts(void)
{
	json *attempts = guard_has_attempts() ? json_load_lines(journal()) : NULL;

	if (attempts && truncate(journal(), 0) < 0)
		die(EXIT_TOOL, "cannot write %s:", journal());
	return attempts;
}

bool
guard_note_attempts(json *facts, const char *subject)
{
	struct list acts = {0};
	struct journal attempts = journal_load(guard_take_attempts());

	JOURNAL_EACH (attempt, attempts)
		if (attempt->what && !list_has(&acts, attempt->what))
			list_add(&acts, attempt->what);
	if (acts.count)
		json_add_string(json_get(facts, "unchecked"),
		                strf("%s, which the guard did not let %s", subject, list_abridge(&acts)));
	return acts.count;
}
