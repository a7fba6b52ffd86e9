#include "base/script.h"

#include "base/home.h"
#include "base/text.h"

#define REFUSED 2
/* uv may have to download a Python. */
#define TIMEOUT_SECONDS 300

/* Tried in turn until one is new enough. */
static const char *const *const pythons[] = {
    WORDS("python3"),
    WORDS("python3.13"),
    WORDS("python3.12"),
    WORDS("python3.11"),
    WORDS("uv", "run", "--quiet", "--no-project", "--no-config", "--python", ">=3.11", "python"),
};

static int
run_with(const char *const *python, const char *script, const char *argument, struct capture *capture)
{
	struct list argv = {0};
	const char *program = find_program(python[0]);

	if (!program)
		return -1;
	list_add(&argv, program);
	list_extend(&argv, python + 1);
	list_extend(&argv, WORDS("-I", "-S", "-B", home_data(script), argument));
	return proc_run(&(struct command){.argv = argv.items}, TIMEOUT_SECONDS, capture);
}

bool
script_run(const char *script, const char *argument, const char *purpose, struct capture *capture)
{
	const struct capture fresh = *capture;

	for (size_t i = 0; i < COUNT(pythons); i++) {
		*capture = fresh;
		int status = run_with(pythons[i], script, argument, capture);
		if (status == 0 || (status == REFUSED && capture->out.length))
			return status == 0;
		if (capture->err.length)
			trace("%s: %s", script, text_last_lines(capture->err.data, 8));
	}
	die(EXIT_TOOL, "%s needs Python 3.11 or newer; install one, or run `uv python install`", purpose);
}
