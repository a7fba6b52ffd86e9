#include "lint/compile.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/home.h"
#include "base/text.h"
#include "run/plan.h"
#include "run/rundir.h"

#define TIMEOUT_SECONDS 300

/* The one that `uv venv` would take, short of a download. */
static const char *
installed_python(const char *request)
{
	struct command command = {
	    .argv = WORDS(need_program("uv"), "python", "find", "--no-project", "--system", request),
	    .folder = "/"};
	struct capture said = {0};

	return proc_run(&command, TIMEOUT_SECONDS, &said) == 0 ? text_trim(buf_text(&said.out)) : NULL;
}

static int
open_names(const struct list *files, const char *path)
{
	struct buf names = {0};

	LIST_EACH (file, *files)
		buf_add(&names, file, strlen(file) + 1);
	file_write(path, buf_text(&names), names.length);
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		die(EXIT_TOOL, "cannot read %s:", path);
	file_remove(path);
	return fd;
}

struct compilation
compile_start(const struct list *files)
{
	struct compilation compilation = {.answer =
	                                      strf("%s/compiled-%ld", rundir_workspace(), (long)getpid())};
	const char *python = plan()->python_existing;

	if (!python)
		python = installed_python(plan_python_request());
	compilation.substitute = !python;
	if (!python)
		python = installed_python(">=3.8");
	if (!python)
		die(EXIT_TOOL, "there is no Python to compile with; run `uv python install`");
	const char *meant_for = compilation.substitute ? plan_newest_python() : NULL;
	int names = open_names(files, compilation.answer), answer = file_open_log(compilation.answer);
	compilation.proc = proc_start(
	    &(struct command){.argv = WORDS(python, "-ISB", home_data("tools/compile_files.py"), meant_for),
	                      .folder = plan()->pack.dir,
	                      .fds = {names, answer, answer}});
	close(names);
	close(answer);
	return compilation;
}

static json *
await_answer(struct compilation *compilation)
{
	struct buf said = {0};

	proc_wait(&compilation->proc, clock_now() + TIMEOUT_SECONDS);
	proc_stop(&compilation->proc, 1);
	file_read(compilation->answer, JSON_MAX_BYTES, &said);
	file_remove(compilation->answer);
	json *lines = json_parse_lines(buf_text(&said), said.length),
	     *answer = json_at(lines, json_count(lines) - 1);
	if (proc_exit_code(&compilation->proc) != 0 || !json_has(answer, "errors"))
		die(EXIT_TOOL, "Python, compiling the pack, %s: %s", proc_describe_end(&compilation->proc),
		    text_last_lines(buf_text(&said), 1));
	return answer;
}

json *
compile_finish(struct compilation *compilation, struct lint *lint)
{
	json *answer = await_answer(compilation);
	const char *version = json_string(answer, "version");

	json_set_string(lint->step->facts, "python_version", version);
	if (compilation->substitute)
		lint_report(
		    lint, "python-unavailable", NULL, 0,
		    strf(
		        "Python %s is not installed, so %s compiled the files, and what it refuses is only a "
		        "warning; run `uv python install %s`",
		        plan_python_request(), version, text_shell_quote(plan_python_request())));
	JSON_EACH (error, json_get(answer, "errors")) {
		bool too_new = json_flag(error, "too_new");
		lint_report(lint, compilation->substitute && !too_new ? "python-unavailable" : "compile",
		            json_string(error, "file"), (long)json_number(error, "line"),
		            strf("Python %s cannot compile %s: %s", too_new ? plan_newest_python() : version,
		                 json_string(error, "file"), json_string(error, "message")));
	}
	return answer;
}
