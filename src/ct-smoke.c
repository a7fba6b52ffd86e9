/* ct-smoke: write a minimal workflow for each of the pack's nodes. */
#include <strings.h>

#include "base/file.h"
#include "base/text.h"
#include "run/rundir.h"
#include "run/step.h"
#include "smoke/generator.h"

#define NAME_LIMIT 120

static const char *folder;

static const struct cli cli = {
    .name = "ct-smoke",
    .operands = "",
    .summary = "Write a minimal workflow for each of the pack's nodes, for you to read and keep.",
    .options =
        (const struct cli_option[]){
            RUNDIR_OPTION,
            {'o', "output", "DIR", "where to write them (default RUN/smoke)", .value = &folder},
            {0},
        },
};

/* Distinct even where the file system ignores case. */
static char *
file_for(const char *node)
{
	static struct list stems;
	const char *stem = path_safe_name(text_shorten(node, NAME_LIMIT));
	size_t namesakes = 0;

	LIST_EACH (earlier, stems)
		namesakes += strcasecmp(earlier, stem) == 0;
	list_add(&stems, stem);
	return namesakes ? strf("%s/%s~%zu.json", folder, stem, namesakes + 1)
	                 : strf("%s/%s.json", folder, stem);
}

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

int
main(int argc, char **argv)
{
	size_t written = 0, kept = 0;

	cli_parse(&cli, argc, argv);
	const json *nodes = json_get(step_need(LEVEL_REGISTRATION), "nodes");
	struct generator generator = generator_open(json_load(run_path("object_info.json")), nodes);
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
		const char *lack, *file = file_for(node);
		json *graph = generator_build(&generator, node, &lack);
		if (!graph) {
			say("cannot feed %s: %s", node, lack);
		} else if (file_exists(file)) {
			kept++;
		} else {
			json_save(file, graph);
			written++;
		}
	}
	say("wrote %zu workflow%s for %zu node%s to %s%s", written, plural(written), names.count,
	    plural(names.count), folder, kept ? strf(", and left %zu that were there", kept) : "");
	return written + kept ? EXIT_PASSED : EXIT_PACK;
}
