#include "editor/level.h"
#include "run/rundir.h"

int
main(int argc, char **argv)
{
	const struct cli_option options[] = {RUNDIR_OPTION, {0}};

	cli_parse(&(struct cli){"ct-editor", "", "Try the pack's nodes in the editor, in both renderers.", 0,
	                        0, options},
	          argc, argv);
	return editor_level_run();
}
