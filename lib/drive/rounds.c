#include "drive/rounds.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/sys.h"
#include "base/text.h"
#include "base/wake.h"
#include "drive/children.h"
#include "drive/levels.h"
#include "run/job.h"
#include "run/keeper.h"
#include "run/lines.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "run/step.h"
#include "watch/edits.h"
#include "watch/ignored.h"
#include "watch/rerun_scope.h"

#define REPORT_PATIENCE_SECONDS 10

static int stop_signal;
static bool is_running_levels;

int
rounds_stop_signal(void)
{
	return stop_signal ? stop_signal : wake_stop_signal();
}

static int
call(const char *const *words, const struct list *more)
{
	struct list argv = {0};

	list_extend(&argv, words);
	list_extend(&argv, more->items);
	return child_run(argv.items, CHILD_SUMS_UP);
}

int
rounds_plan(const struct list *arguments)
{
	plan_forget();
	return call(WORDS("ct-init"), arguments);
}

static void
stop_everything(void)
{
	keeper_stop_all();
	proc_kill_descendants();
}

/* timeout(1) signals twice, so only a signal that comes a while later cuts the reports short. */
static int
report(void)
{
	children_publish_notes();
	struct child reporter = child_start(WORDS("ct-report"), CHILD_SUMS_UP);
	double deadline = clock_now() + REPORT_PATIENCE_SECONDS;

	while (clock_now() < deadline && !proc_wait(&reporter.proc, deadline)) {
		stop_signal = rounds_stop_signal();
		wake_forget_stop_signal();
	}
	return child_wait(&reporter);
}

static void
stop_before_dying(enum exit_code code, const char *cause)
{
	(void)code;
	stop_everything();
	if (!is_running_levels)
		return;
	children_note_stop(strf("ct-run gave up: %s", cause));
	report();
}

void
rounds_take_charge(void)
{
	wake_on_stop_signals();
	sys_adopt_orphans();
	keeper_hold_owner_pipe();
	/* The owner's pipe would stop the keepers too, but only after our caller has gone on. */
	msg_on_death(stop_before_dying);
}

static void
run_levels(void)
{
	is_running_levels = true;
	levels_run();
	is_running_levels = false;
}

static int
end_round(bool keep_warm)
{
	stop_signal = wake_stop_signal();
	if (stop_signal)
		children_note_stop(strf("interrupted by %s", signal_name(stop_signal)));
	wake_forget_stop_signal();
	if (stop_signal || !keep_warm)
		stop_everything();
	return report();
}

int
rounds_run_once(void)
{
	run_levels();
	return end_round(false);
}

static bool
has_passed(enum level level)
{
	return step_load(level).status == STATUS_PASS;
}

/* Withdraw the results that the edits put in doubt, and keep the rest. False if nothing can be kept. */
static bool
take_in(const struct list *edits)
{
	enum rerun_scope scope = has_passed(LEVEL_INSTALL) ? rerun_scope_of(edits) : RERUN_INSTALLATION;

	if (scope == RERUN_INSTALLATION)
		return false;
	if (scope >= RERUN_PYTHON)
		for (enum level level = 0; level < LEVEL_COUNT; level++)
			if (level != LEVEL_INSTALL)
				step_retract(level);
	if (scope == RERUN_REFERENCES)
		WORKFLOW_EACH (workflow, plan())
			job_withdraw(workflow->name, STAGE_QUEUED);
	if (scope >= RERUN_FILES)
		keeper_stop(KEEPER_BROWSER);
	if (call(WORDS("ct-install", "--update", "--"), edits) != EXIT_PASSED || !has_passed(LEVEL_INSTALL))
		return false;
	if (scope < RERUN_PYTHON)
		return true;
	bool is_halted = child_run(WORDS("ct-serve", "halt"), CHILD_QUIET) == EXIT_PASSED;
	file_remove(lines_journal());
	file_remove(run_path(LINES_FILE));
	return is_halted;
}

/* levels_run then does what is missing. */
static int
prepare_round(const struct list *edits, const struct list *arguments, bool start_over)
{
	if (start_over || !take_in(edits))
		return wake_stop_signal() ? EXIT_TOOL : rounds_plan(arguments);
	plan_forget();
	return call(WORDS("ct-init", "--keep"), arguments);
}

static struct snapshot snapshot;

static bool
code_was_edited(void)
{
	return edits_reach_code(&snapshot);
}

/* False if an edit made the round stale before it ended. */
static bool
run_levels_until_edit(void)
{
	children_abandon_when(code_was_edited);
	run_levels();
	bool is_stale = children_must_stop() && !wake_stop_signal();
	children_abandon_when(NULL);
	if (is_stale)
		children_forget_notes();
	return !is_stale;
}

void
rounds_watch(const struct list *arguments)
{
	snapshot = snapshot_begin();
	for (bool planned = true; !rounds_stop_signal();) {
		bool is_whole = !planned || run_levels_until_edit();
		/* After a failure of ours, nothing that is left is worth keeping. */
		bool start_over = !planned || (is_whole && end_round(true) > EXIT_PACK);
		if (rounds_stop_signal())
			break;
		if (is_whole)
			say("\nwaiting for changes in %s" ROUND_ENDING, snapshot.pack);
		struct list edits = edits_await(&snapshot);
		if (!edits.count)
			break;
		say("\nchanged: %s", text_shorten(list_join(&edits, ", "), 200));
		planned = prepare_round(&edits, arguments, start_over) == EXIT_PASSED;
		if (planned && !wake_stop_signal())
			snapshot_follow_plan(&snapshot);
	}
	stop_everything();
}
