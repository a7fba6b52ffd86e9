#include "diff/since.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/cli.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/home.h"
#include "base/proc.h"
#include "base/text.h"
#include "base/toml.h"
#include "base/wake.h"
#include "plan/planner.h"

/* The runs keep their own deadlines. */
#define LONGEST_SECONDS (24 * 3600)
#define STOP_SECONDS 10
#define SHOWN_LINES 20

static char *scratch;
static struct proc runs[2];

static void
clean_up(void)
{
	wake_forget_stop_signal();
	for (size_t i = 0; i < COUNT(runs); i++)
		if (runs[i].group)
			proc_stop(&runs[i], STOP_SECONDS);
	file_remove(scratch);
}

/* Both runs get today's environment, so that only the pack differs. These values are the same in JSON and
 * TOML. */
static const char *
write_config(const char *pack)
{
	const char *own = strf("%s/" CONFIG_FILE, pack), *path = strf("%s/" CONFIG_FILE, scratch);
	char *error = NULL;
	const json *test = file_exists(own) ? json_get(toml_load(own, &error), "test") : NULL;
	struct buf config = {0};

	if (error)
		die(EXIT_USAGE, CONFIG_FILE ": %s; correct the file, see comfy-test.toml(5)", error);
	buf_printf(&config, "[test]\nlevels = [\"registration\"]\n");
	for (const char *const *key = WORDS("comfyui_version", "python_version", "torch_version",
	                                    "extra_pip_indices", "boot_timeout", "install_timeout");
	     *key; key++)
		if (json_has(test, *key) && !same(json_string(test, *key), "oldest"))
			buf_printf(&config, "%s = %s\n", *key, json_text(json_get(test, *key)));
	file_write(path, config.data, config.length);
	return path;
}

static struct proc
start(const char *folder, const char *config, const char *const *rest)
{
	struct list argv = {0};
	int log = file_open_log(strf("%s.log", folder));

	list_extend(&argv, WORDS(home_program("ct-run"), "-q", "-d", folder, "-c", config));
	list_extend(&argv, rest);
	struct proc run =
	    proc_start(&(struct command){.argv = argv.items,
	                                 .env = WORDS("GITHUB_ACTIONS", strf("TMPDIR=%s", scratch)),
	                                 .fds = {0, log, log},
	                                 .keep_tokens = true});
	close(log);
	return run;
}

static void
await(struct proc *run, const char *folder, const char *what)
{
	struct buf log = {0};

	proc_wait(run, clock_now() + LONGEST_SECONDS);
	wake_die_if_stopped();
	int code = proc_exit_code(run);
	if (code == EXIT_PASSED)
		return;
	file_read_from(strf("%s.log", folder), 0, MIB, &log);
	char *totals = strstr(buf_text(&log), "\nLevels:");
	if (totals)
		*totals = '\0';
	die(code == EXIT_PACK || code == EXIT_USAGE ? EXIT_USAGE : EXIT_TOOL,
	    "the nodes were not compared, since %s does not register:\n%s", what,
	    text_last_lines(buf_text(&log), SHOWN_LINES));
}

struct list
since_make_runs(const char *pack, const char *revision)
{
	struct list folders = {0};

	scratch = strf("%s/ct-diff.XXXXXX", environment("TMPDIR") ? environment("TMPDIR") : "/tmp");
	if (!mkdtemp(scratch))
		die(EXIT_TOOL, "cannot make the folder %s:", scratch);
	wake_on_stop_signals();
	atexit(clean_up);
	const char *config = write_config(pack);
	list_extend(&folders, WORDS(strf("%s/old", scratch), strf("%s/new", scratch)));
	runs[0] = start(folders.items[0], config, WORDS(strf("--branch=%s", revision), "--", pack));
	runs[1] = start(folders.items[1], config, WORDS("--", pack));
	await(&runs[0], folders.items[0], strf("the pack at %s", revision));
	await(&runs[1], folders.items[1], "the pack as it is now");
	return folders;
}
