/* ct-smoke: write a minimal workflow for each of the pack's nodes, or run them all. */
#include "base/file.h"
#include "base/text.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "run/step.h"
#include "smoke/generator.h"
#include "smoke/level.h"
#include "smoke/result.h"

static const char *folder, *replayed;
static bool runs, judges;

static const struct cli cli = {
    .name = "ct-smoke",
    .operands = "[NODE...]",
    .max_operands = CLI_ANY,
    .summary = "Write a minimal workflow for each of the pack's nodes, or run them all.",
    .options =
        (const struct cli_option[]){
            RUNDIR_OPTION,
            {'o', "output", "DIR", "where to write them (default RUN/smoke)", .value = &folder},
            {'r', "run", NULL, "run every node under a guard, as the smoke level", .flag = &runs},
            {0, "replay", "FILE", "run the cases of an earlier " CASE_FILE ", as the smoke level",
             .value = &replayed},
            {0, "judge", NULL, "judge the run's " CASE_FILE " again, with no server", .flag = &judges},
            {0},
        },
};

static void
check_folder(void)
{
	const char *existing = folder;

	if (!*folder)
		die(EXIT_USAGE, "-o needs the name of a folder");
	while (!file_exists(existing) && !same(existing, path_parent(existing)))
		existing = path_parent(existing);
	if (!is_folder(existing))
		die(EXIT_USAGE, "-o needs a folder, and %s is not one", existing);
}

static int
write_workflows(void)
{
	size_t written = 0, kept = 0;

	const json *nodes = json_get(step_need(LEVEL_REGISTRATION), "nodes");
	struct generator generator =
	    generator_open(json_load(run_path("object_info.json")), nodes, plan()->smoke.inputs);
	struct list names = json_strings(nodes);

	if (!generator.object_info)
		die(EXIT_USAGE, "%s has no object_info.json; run ct-register first", rundir_name);
	if (folder) {
		check_folder();
	} else {
		folder = strf("%s/smoke", rundir_name);
		file_remove(folder);
	}
	LIST_EACH (node, names) {
		const char *file = strf("%s/%s.json", folder, generator_file_stem(node));
		struct case_graph graph = generator_build(&generator, node, plain_settings);
		if (graph.lack) {
			say("cannot feed %s: %s", node, graph.lack);
		} else if (file_exists(file)) {
			kept++;
		} else {
			json_save(file, graph.prompt);
			written++;
		}
	}
	say("wrote %zu workflow%s for %zu node%s to %s%s", written, plural(written), names.count,
	    plural(names.count), folder, kept ? strf(", and left %zu that were there", kept) : "");
	return written + kept ? EXIT_PASSED : EXIT_PACK;
}

int
main(int argc, char **argv)
{
	struct list nodes = cli_parse(&cli, argc, argv);

	if (nodes.count && !runs)
		die(EXIT_USAGE, "nodes can be named only with --run");
	if (runs + judges + (replayed != NULL) + (folder != NULL) > 1)
		die(EXIT_USAGE, "give only one of --run, --replay, --judge and -o");
	if (judges && plan() && !file_exists(run_path(CASE_FILE)))
		die(EXIT_USAGE, "%s has no " CASE_FILE "; run ct-smoke --run first", rundir_name);
	if (judges)
		return smoke_result_publish(step_begin(LEVEL_SMOKE));
	return runs || replayed ? smoke_level_run(nodes, replayed) : write_workflows();
}
