#include "lint/compile.h"

#include <string.h>

#include "base/home.h"
#include "base/proc.h"
#include "base/text.h"
#include "install/uv.h"
#include "run/plan.h"

#define TIMEOUT_SECONDS 300

static const char *
version_of(const char *python)
{
	const char *said = proc_output(WORDS(python, "--version"));

	if (!starts_with(said, "Python "))
		die(EXIT_TOOL, "cannot compile the pack with %s, which does not run as a Python", python);
	return said + strlen("Python ");
}

/* An answer for each file. */
static json *
compile(const struct list *files, const char *python, const char *meant_for)
{
	struct command compiler = {.argv =
	                               WORDS(python, "-ISB", home_data("tools/compile_files.py"), meant_for),
	                           .folder = plan()->pack.dir};
	struct buf names = {0};

	LIST_EACH (file, *files)
		buf_add(&names, file, strlen(file) + 1);
	struct capture said = {.input = names.data, .input_length = names.length, .merge = true};
	int status = proc_run(&compiler, TIMEOUT_SECONDS, &said);
	json *lines = json_parse_lines(buf_text(&said.out), said.out.length),
	     *answers = json_at(lines, json_count(lines) - 1);

	if (status != 0 || json_count(answers) != files->count)
		die(EXIT_TOOL, "Python, compiling the pack, %s: %s", said.ending,
		    text_last_lines(buf_text(&said.out), 1));
	return answers;
}

struct compilation
compile_check(struct lint *lint, const struct list *files)
{
	struct compilation found = {json_new_object(), json_new_array()};
	const char *python = python_under_test();
	bool is_substitute = !python;

	if (!python && !(python = uv_find_python(">=3.8")))
		die(EXIT_TOOL, "there is no Python to compile with; run `uv python install`");
	const char *version = version_of(python);
	json_set_string(lint->step->facts, "python_version", version);
	if (is_substitute)
		lint_report(lint, "python-unavailable", NULL, 0,
		            strf("Python %s is not installed, so %s compiled the files, and what it refuses "
		                 "is only a warning; run `uv python install %s`",
		                 plan_python_request(), version, text_shell_quote(plan_python_request())));
	JSON_EACH (answer, compile(files, python, is_substitute ? plan_newest_python() : NULL)) {
		const char *file = json_string(answer, "file");
		bool too_new = json_flag(answer, "too_new");
		if (json_has(answer, "error"))
			lint_report(lint, is_substitute && !too_new ? "python-unavailable" : "compile", file,
			            (long)json_number(answer, "line"),
			            strf("Python %s cannot compile %s: %s",
			                 too_new ? plan_newest_python() : version, file,
			                 json_string(answer, "error")));
		if (json_has(answer, "decoded"))
			json_set(found.decoded, file, json_share(json_get(answer, "decoded")));
		json_extend(found.text_reads, json_get(answer, "text_reads"));
	}
	return found;
}
