/* ct-since: compare a run with the revision that --since has named. */
#include "diff/level.h"
#include "diff/old_run.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "run/step.h"
#include "run/waiver.h"

/* The install came first, since it tells which old side fits. */
static void
excuse_findings_of_install(void)
{
	struct step_result install = step_load(LEVEL_INSTALL);
	json *waived = json_extend(json_new_array(), json_get(install.facts, "waived"));

	waivers_apply(install.findings, waived, NULL, false);
	json_set(install.facts, "waived", waived);
	json_save(run_path("steps/install.json"), step_save(LEVEL_INSTALL, install));
}

int
main(int argc, char **argv)
{
	bool old_side = false;
	const struct cli_option options[] = {
	    RUNDIR_OPTION,
	    {0, "old-side", NULL, "test that revision, or take its run from the cache", .flag = &old_side},
	    {0},
	};

	cli_parse(
	    &(struct cli){"ct-since", "", "Compare the run with the revision of --since.", 0, 0, options},
	    argc, argv);
	if (!old_side)
		return since_level_run();
	if (!plan()->since.commit)
		die(EXIT_USAGE, "the plan has no revision; give ct-init --since");
	old_run_provide();
	excuse_findings_of_install();
	return EXIT_PASSED;
}
