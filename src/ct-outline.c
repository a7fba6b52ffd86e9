/* ct-outline: write down a file of weights without its numbers, for a pack to commit. */
#include <unistd.h>

#include "base/cli.h"
#include "base/home.h"
#include "base/text.h"
#include "install/uv.h"

int
main(int argc, char **argv)
{
	const char *folder = "";
	const struct cli_option options[] = {
	    {'o', "output", "FOLDER",
	     "write into this folder, and not to the file's own place below outlines/", .value = &folder},
	    {0},
	};
	struct list sources = cli_parse(
	    &(struct cli){
	        "ct-outline", "FILE...",
	        "Write the outline of a file of weights, a model's folder or a URL of the Hugging Face hub.",
	        1, CLI_ANY, options},
	    argc, argv);
	struct list command = {0};

	list_extend(&command, WORDS(uv_program(), "run", "--quiet", "--no-project", "--python", ">=3.10"));
	LIST_EACH (source, sources)
		if (contains(source, "://") && !list_has(&command, "--with"))
			list_extend(&command, WORDS("--with", "huggingface_hub"));
	list_extend(&command, WORDS("python", "-I", "-B", home_data("tools/write_outlines.py"), folder));
	list_extend(&command, sources.items);
	execv(command.items[0], (char *const *)command.items);
	die(EXIT_TOOL, "cannot run %s:", command.items[0]);
}
