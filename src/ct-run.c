/* ct-run: test a pack, by executing the other programs in order. */
#include <signal.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/home.h"
#include "drive/rounds.h"
#include "plan/options.h"
#include "run/rundir.h"

/* Dying of the signal lets the calling shell or make stop too. */
static int
leave(int code)
{
	if (!rounds_stop_signal())
		return code;
	signal(rounds_stop_signal(), SIG_DFL);
	raise(rounds_stop_signal());
	return EXIT_TOOL;
}

int
main(int argc, char **argv)
{
	struct run_options options =
	    run_options_parse("ct-run", "Test a ComfyUI custom-node pack.", argc, argv);
	struct list arguments = {0};

	list_extend(&arguments, (const char *const *)argv + 1);
	if (options.keep)
		die(EXIT_USAGE, "--keep is for ct-init; --watch is what keeps a run warm");
	if (options.watch && (!is_folder(options.pack) || options.branch))
		die(EXIT_USAGE, "--watch needs a pack in a folder, and no -b; clone it first");
	if (options.quiet || options.verbose)
		setenv(VERBOSITY_VARIABLE, options.quiet ? "quiet" : "verbose", 1);
	if (options.github)
		die(EXIT_USAGE, "--github is for ct-init");
	if (options.dry_run)
		return rounds_plan(&arguments);
	/* Found now, and not when only the report is left to write. */
	need_program("jq");
	bool is_new = !file_exists(rundir());
	rundir_claim();
	rounds_take_charge();
	setenv(SUMMARY_VARIABLE, "1", 1);

	int code = rounds_plan(&arguments);
	if (code != EXIT_PASSED && is_new)
		file_remove(rundir());
	else if (code == EXIT_PASSED && options.watch)
		rounds_watch(&arguments);
	else if (code == EXIT_PASSED)
		code = rounds_run_once();
	return leave(code);
}
