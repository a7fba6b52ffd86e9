#include "base/script.h"

#include <unistd.h>

#include "base/file.h"
#include "base/home.h"
#include "base/text.h"

#define REFUSED 2
/* uv may have to download a Python. */
#define TIMEOUT_SECONDS 300
/* In the cache, a link to the interpreter that last served. */
#define SHORTCUT "python"

/* Tried in turn until one is new enough. */
static const char *const *const pythons[] = {
    WORDS("python3"),
    WORDS("python3.13"),
    WORDS("python3.12"),
    WORDS("python3.11"),
    WORDS("uv", "run", "--quiet", "--no-project", "--no-config", "--python", ">=3.11", "python"),
};

/* Empty if there is no such Python. */
static struct list
command_line(const char *const *python, const char *const *arguments)
{
	struct list argv = {0};
	const char *program = python[0] ? find_program(python[0]) : NULL;

	if (!program)
		return argv;
	list_add(&argv, program);
	list_extend(&argv, python + 1);
	list_extend(&argv, WORDS("-I", "-S", "-B"));
	list_extend(&argv, arguments);
	return argv;
}

/* 0 or REFUSED, or -1 when this Python cannot run it. */
static int
run_with(const char *const *python, struct script script, struct capture *capture)
{
	struct list argv = command_line(python, WORDS(home_data(script.name), script.argument));
	struct capture attempt = *capture;

	if (!argv.count)
		return -1;
	int status = proc_run(&(struct command){.argv = argv.items}, TIMEOUT_SECONDS, &attempt);
	if (status == 0 || (status == REFUSED && attempt.out.length)) {
		*capture = attempt;
		return status;
	}
	if (attempt.err.length)
		trace("%s: %s", script.name, text_last_lines(attempt.err.data, 8));
	return -1;
}

/* A version manager's shim, or the search above, takes longer than our scripts do. */
static void
leave_shortcut(const char *const *python, const char *shortcut)
{
	const char *interpreter =
	    proc_output(command_line(python, WORDS("-c", "import sys; print(sys.executable)")).items);

	unlink(shortcut);
	if (interpreter && symlink(path_absolute(interpreter), shortcut) < 0)
		trace("cannot make %s", shortcut);
}

bool
script_run(struct script script, struct capture *capture)
{
	const char *shortcut = home_has_cache() ? strf("%s/" SHORTCUT, home_cache(".")) : NULL;
	int status = run_with(WORDS(script.python), script, capture);

	if (status < 0)
		status = run_with(WORDS(shortcut), script, capture);
	for (size_t i = 0; status < 0 && i < COUNT(pythons); i++) {
		status = run_with(pythons[i], script, capture);
		if (status >= 0 && shortcut && access(path_parent(shortcut), W_OK) == 0)
			leave_shortcut(pythons[i], shortcut);
	}
	if (status < 0)
		die(EXIT_TOOL, "%s needs Python 3.11 or newer; install one, or run `uv python install`",
		    script.purpose);
	return status == 0;
}
