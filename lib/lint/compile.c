#include "lint/compile.h"

#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/home.h"
#include "base/text.h"
#include "base/tree.h"
#include "install/interpreter.h"
#include "lint/scan.h"
#include "run/plan.h"
#include "run/rundir.h"

#define TIMEOUT_SECONDS 300

static const char *
version_of(const char *python)
{
	const char *said = proc_output(WORDS(python, "--version"));

	if (!starts_with(said, "Python "))
		die(EXIT_TOOL, "cannot compile the pack with %s, which does not run as a Python", python);
	return said + strlen("Python ");
}

/* Python gets the bytes that its answer is kept for, since an editor may be saving the file meanwhile. */
static struct buf
changed_sources(struct file_answers *answers, const struct list *files)
{
	struct buf sources = {0};

	LIST_EACH (file, *files) {
		struct buf bytes = {0};
		bool is_read = file_read(lint_path(file), SOURCE_MAX_BYTES, &bytes);
		if (file_answers_add(answers, file, is_read ? buf_text(&bytes) : NULL, bytes.length)) {
			buf_printf(&sources, "%ld %zu\n%s", is_read ? (long)bytes.length : -1, strlen(file),
			           file);
			buf_add(&sources, buf_text(&bytes), is_read ? bytes.length : 0);
		}
		buf_free(&bytes);
	}
	return sources;
}

struct compilation
compile_start(const struct list *files)
{
	struct compilation compilation = {.answer =
	                                      strf("%s/compiled-%ld", rundir_workspace(), (long)getpid())};
	const char *python = interpreter_under_test();

	compilation.substitute = !python;
	if (!python)
		python = interpreter_find(">=3.8");
	if (!python)
		die(EXIT_TOOL, "there is no Python to compile with; run `uv python install`");
	const char *meant_for = compilation.substitute ? plan_newest_python() : NULL;
	compilation.version = version_of(python);
	compilation.files =
	    file_answers_open("compiled", strf("%s %s %s", compilation.version, meant_for ? meant_for : "",
	                                       tree_digest((struct tree){.root = home_data("tools")})));
	struct buf sources = changed_sources(&compilation.files, files);
	if (!compilation.files.changed.count)
		return compilation;
	int input = file_open_holding(rundir_workspace(), sources.data, sources.length);
	int answer = file_open_log(compilation.answer);
	compilation.proc = proc_start(
	    &(struct command){.argv = WORDS(python, "-ISB", home_data("tools/compile_files.py"), meant_for),
	                      .folder = plan()->pack.dir,
	                      .fds = {input, answer, answer}});
	buf_free(&sources);
	close(input);
	close(answer);
	return compilation;
}

static json *
await_answer(struct compilation *compilation)
{
	struct buf said = {0};

	if (!compilation->files.changed.count)
		return NULL;
	proc_wait(&compilation->proc, clock_now() + TIMEOUT_SECONDS);
	proc_stop(&compilation->proc, 1);
	file_read(compilation->answer, JSON_MAX_BYTES, &said);
	file_remove(compilation->answer);
	json *lines = json_parse_lines(buf_text(&said), said.length),
	     *answer = json_at(lines, json_count(lines) - 1);
	if (proc_exit_code(&compilation->proc) != 0 || json_count(answer) != compilation->files.changed.count)
		die(EXIT_TOOL, "Python, compiling the pack, %s: %s", proc_describe_end(&compilation->proc),
		    text_last_lines(buf_text(&said), 1));
	return answer;
}

json *
compile_finish(struct compilation *compilation, struct lint *lint)
{
	json *all = json_new_object(), *decoded = json_set(all, "decoded", json_new_object());
	json *reads = json_set(all, "text_reads", json_new_array());
	const char *version = compilation->version;

	json_set_string(lint->step->facts, "python_version", version);
	if (compilation->substitute)
		lint_report(
		    lint, "python-unavailable", NULL, 0,
		    strf(
		        "Python %s is not installed, so %s compiled the files, and what it refuses is only a "
		        "warning; run `uv python install %s`",
		        plan_python_request(), version, text_shell_quote(plan_python_request())));
	JSON_EACH (answer, file_answers_complete(&compilation->files, await_answer(compilation))) {
		const char *file = json_string(answer, "file");
		bool too_new = json_flag(answer, "too_new");
		if (json_has(answer, "error"))
			lint_report(
			    lint, compilation->substitute && !too_new ? "python-unavailable" : "compile",
			    file, (long)json_number(answer, "line"),
			    strf("Python %s cannot compile %s: %s", too_new ? plan_newest_python() : version,
			         file, json_string(answer, "error")));
		if (json_has(answer, "decoded"))
			json_set(decoded, file, json_share(json_get(answer, "decoded")));
		JSON_EACH (read, json_get(answer, "text_reads"))
			json_add(reads, json_share(read));
	}
	return all;
}
