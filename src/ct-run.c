#include <signal.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/home.h"
#include "base/sys.h"
#include "base/wake.h"
#include "drive/crew.h"
#include "drive/ladder.h"
#include "plan/options.h"
#include "run/keeper.h"
#include "run/rundir.h"

static int
make_plan(char **argv)
{
	struct list words = {0};

	list_add(&words, "ct-init");
	list_extend(&words, (const char *const *)argv + 1);
	return crew_run(words.items, CREW_SUMS_UP);
}

static int
report(int stop_signal)
{
	if (stop_signal)
		crew_note_stop(strf("interrupted by %s", signal_name(stop_signal)));
	/* Only a further signal cuts the report short. */
	wake_forget_stop_signal();
	keeper_stop_all();
	proc_kill_descendants();
	crew_publish_notes();
	return crew_run(WORDS("ct-report"), CREW_SUMS_UP);
}

/* Dying of the signal lets the calling shell or make stop too. */
static int
leave(int stop_signal, int code)
{
	if (!stop_signal)
		return code;
	signal(stop_signal, SIG_DFL);
	raise(stop_signal);
	return EXIT_TOOL;
}

int
main(int argc, char **argv)
{
	struct run_options options =
	    run_options_parse("ct-run", "Test a ComfyUI custom-node pack.", argc, argv);

	if (options.quiet || options.verbose)
		setenv(VERBOSITY_VARIABLE, options.quiet ? "quiet" : "verbose", 1);
	if (options.dry_run)
		return make_plan(argv);
	/* Found now, and not when only the report is left to write. */
	need_program("jq");
	bool is_new = !file_exists(rundir());
	rundir_claim();
	wake_on_stop_signals();
	sys_adopt_orphans();
	keeper_hold_leash();

	int code = make_plan(argv);
	if (code != EXIT_PASSED) {
		if (is_new)
			file_remove(rundir());
		return leave(wake_stop_signal(), code);
	}
	ladder_climb();
	int stop_signal = wake_stop_signal();
	return leave(stop_signal, report(stop_signal));
}
