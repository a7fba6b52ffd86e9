#include "gpu/level.h"
#include "run/rundir.h"

int
main(int argc, char **argv)
{
	const struct cli_option options[] = {RUNDIR_OPTION, {0}};
	const struct cli cli = {
	    "ct-gpu", "[NODE...]", "Run the pack's cases and workflows again on a simulated GPU.",
	    0,        CLI_ANY,     options};

	return gpu_level_run(cli_parse(&cli, argc, argv));
}
