#include "javascript/level.h"
#include "run/rundir.h"

int
main(int argc, char **argv)
{
	const struct cli_option options[] = {RUNDIR_OPTION, {0}};

	cli_parse(
	    &(struct cli){"ct-lint-javascript", "", "Check the pack's scripts in the editor.", 0, 0, options},
	    argc, argv);
	struct lint lint = lint_begin(LEVEL_JAVASCRIPT);
	return javascript_check(&lint);
}
