#include "diff/old_run.h"

#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/home.h"
#include "base/proc.h"
#include "base/text.h"
#include "base/tree.h"
#include "base/wake.h"
#include "install/cache.h"
#include "run/installation.h"
#include "run/old_side.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "run/step.h"

/* The run keeps its own deadlines. */
#define LONGEST_SECONDS (24 * 3600)
#define STOP_SECONDS 10
#define SHOWN_LINES 20

static void
add_digest(struct buf *description, const char *path)
{
	struct buf bytes = {0};

	file_read(path, JSON_MAX_BYTES, &bytes);
	buf_printf(description, "%s\n", text_digest(bytes.data, bytes.length));
	buf_free(&bytes);
}

static bool
is_no_bytecode(const struct tree_entry *entry)
{
	return !same(entry->name, "__pycache__");
}

/* All that decides what the old side finds. */
static char *
describe(void)
{
	const struct installation *install = installation_need();
	struct buf description = {0};

	buf_printf(&description, "%s %s %s %s %s\n%s\n", plan()->since.commit, plan()->pack.name,
	           text_or(install->comfyui_commit, ""), text_or(install->frontend_version, ""),
	           text_or(install->python_version, ""), json_text(install->packages));
	for (const char *const *key = WORDS("config_digest", "lane", "levels", "workflows", "smoke", "models",
	                                    "offline", "shots", "novram");
	     *key; key++)
		buf_printf(&description, "%s\n", json_text(json_get(plan()->document, *key)));
	buf_printf(&description, "%s\n", json_string_or(json_get(plan()->document, "hardware"), "cpu", ""));
	WORKFLOW_EACH (workflow, plan())
		add_digest(&description, job_path(workflow->name, "workflow.json"));
	JSON_EACH (input, plan()->inputs) {
		const char *path = json_as_string(input);
		if (is_folder(path))
			buf_printf(&description, "%s\n", tree_digest((struct tree){.root = path}));
		else
			add_digest(&description, path);
	}
	if (plan()->models)
		buf_printf(&description, "%s\n",
		           tree_fingerprint((struct tree){plan()->models, .follow_links = true}));
	for (enum level level = 0; level < LEVEL_COUNT; level++)
		add_digest(&description, home_program(levels[level].command[0]));
	buf_printf(&description, "%s",
	           tree_digest((struct tree){path_parent(home_data("server")), .wanted = is_no_bytecode}));
	return description.data;
}

static void
test_old_code(const char *folder)
{
	struct list argv = {0}, arguments = json_strings(plan()->since.command);
	const char *log_path = strf("%s.log", folder);
	struct buf log = {0};

	say("testing %s first; later runs take that from the cache", plan()->since.revision);
	file_remove(log_path);
	file_remove(strf("%s/results.json", folder));
	list_extend(&argv, WORDS(home_program("ct-run"), "-d", folder));
	list_extend(&argv, arguments.items);
	int output = file_open_log(log_path);
	struct proc run = proc_start(&(struct command){.argv = argv.items,
	                                               .env = WORDS("GITHUB_ACTIONS", VERBOSITY_VARIABLE),
	                                               .fds = {0, output, output},
	                                               .keep_tokens = true});
	close(output);
	for (double started = clock_now(); !proc_wait(&run, clock_now() + 1) && !wake_stop_signal() &&
	                                   clock_now() < started + LONGEST_SECONDS;)
		show_progress("%4.0f s  testing %s", clock_now() - started, plan()->since.revision);
	proc_stop(&run, STOP_SECONDS);
	wake_die_if_stopped();
	const json *results = json_load(strf("%s/results.json", folder));
	/* A failure of ours must not stay in the cache. */
	if (results && proc_exit_code(&run) >= EXIT_PASSED && proc_exit_code(&run) < EXIT_TOOL)
		return;
	file_read_from(log_path, 0, MIB, &log);
	die(proc_exit_code(&run) == EXIT_USAGE ? EXIT_USAGE : EXIT_TOOL, "%s could not be tested:\n%s",
	    plan()->since.revision, text_last_lines(buf_text(&log), SHOWN_LINES));
}

static bool
is_record(const struct tree_entry *entry)
{
	return *entry->name != '.';
}

void
old_run_provide(void)
{
	const char *folder = workspace_path("old-run");

	wake_on_stop_signals();
	file_remove(old_side_folder());
	struct cache_entry entry = cache_open(cache_folder(CACHE_OLD_SIDES, describe()));
	struct tree records = {strf("%s/run", entry.folder), .wanted = is_record};
	if (!entry.record || plan()->fresh) {
		cache_reset(&entry);
		test_old_code(folder);
		tree_copy((struct tree){folder, .wanted = is_record}, records.root, SHARE_NONE);
		/* An install may fail for want of the network. */
		if (step_load_from(folder, LEVEL_INSTALL).status == STATUS_PASS)
			cache_publish(&entry, json_new_object());
	}
	tree_copy(records, old_side_folder(), SHARE_ALL);
	cache_close(&entry);
}
