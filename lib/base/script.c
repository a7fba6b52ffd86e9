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

/* 0 or REFUSED, or -1 when this Python cannot run it. */
static int
run_with(const char *const *python, struct script script, struct capture *capture)
{
	const char *program = python[0] ? find_program(python[0]) : NULL;
	struct capture attempt = *capture;
	struct list argv = {0};

	if (!program)
		return -1;
	list_add(&argv, program);
	list_extend(&argv, python + 1);
	list_extend(&argv, WORDS("-I", "-S", "-B", home_data(script.name), script.argument));
	int status = proc_run(&(struct command){.argv = argv.items}, TIMEOUT_SECONDS, &attempt);
	if (status == 0 || (status == REFUSED && attempt.out.length)) {
		*capture = attempt;
		return status;
	}
	if (attempt.err.length)
		trace("%s: %s", script.name, text_last_lines(attempt.err.data, 8));
	return -1;
}

bool
script_run(struct script script, struct capture *capture)
{
	int status = run_with(WORDS(script.python), script, capture);

	for (size_t i = 0; status < 0 && i < COUNT(pythons); i++)
		status = run_with(pythons[i], script, capture);
	if (status < 0)
		die(EXIT_TOOL, "%s needs Python 3.11 or newer; install one, or run `uv python install`",
		    script.purpose);
	return status == 0;
}
