#include "lint/syntax.h"

#include <string.h>

#include "base/home.h"
#include "base/proc.h"
#include "base/text.h"
#include "base/toml.h"
#include "install/uv.h"
#include "lint/callers.h"
#include "lint/encoding.h"
#include "lint/requirements.h"
#include "lint/scan.h"
#include "run/plan.h"
#include "run/waiver.h"

#define TIMEOUT_SECONDS 300

/* As tools/compile_files.py finds them. */
struct compilation {
	json *decoded; /* {file: text}, of those that are not UTF-8 */
	json *text_reads;
};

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

/* Reports what does not compile. */
static struct compilation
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

/* The first claimed lane with one of these in its name, or NULL. */
static const char *
claimed_lane(const char *const *parts)
{
	JSON_EACH (lane, plan()->claimed_lanes)
		if (any_word(contains, json_as_string(lane), parts))
			return json_as_string(lane);
	return NULL;
}

/* A file that is not TOML is for ct-install to refuse. */
static struct list
cuda_packages(const struct lint *lint)
{
	struct list packages = {0}, files = lint_files(lint, "comfy-env.toml");
	char *error;

	LIST_EACH (file, files)
		JSON_EACH (name, json_get(json_get(toml_load(lint_path(file), &error), "cuda"), "packages"))
			if (json_as_string(name))
				list_add(&packages, requirement_name(json_as_string(name)));
	return packages;
}

/* An error if it breaks a lane that the pack claims. Code that cannot run there matters only on request. */
static void
report_for_lane(struct lint *lint, const struct source *source, json *match, const char *lane,
                enum reach reach)
{
	bool is_reached = callers_reach(source, match, reach);

	if (is_reached && lane) {
		json_set_string(match, "message",
		                strf("%s (the pack claims %s)", json_string(match, "message"), lane));
		lint_report_match_as(lint, match, SEVERITY_ERROR);
	} else if (is_reached || config_names_rule(json_string(match, "rule"))) {
		lint_report_match(lint, match);
	}
}

static void
report_matches(struct lint *lint, const struct source *source, const struct list *packages)
{
	JSON_EACH (match, source->matches) {
		const char *rule = json_string(match, "rule");
		if (same(rule, "non-cp1252"))
			report_for_lane(lint, source, match, claimed_lane(WORDS("windows")), REACH_ANYWHERE);
		else if (same(rule, "cuda-device"))
			report_for_lane(lint, source, match, claimed_lane(WORDS("cpu", "macos")),
			                REACH_WITHOUT_CUDA);
		else if (!same(rule, "cuda-package-import") ||
		         list_has(packages, requirement_name(match_capture(match, "PACKAGE"))))
			lint_report_match(lint, match);
	}
}

int
syntax_check(struct lint *lint)
{
	struct list files = lint_files(lint, ".py");

	if (!files.count)
		return step_skip(NO_PYTHON_FILES);
	struct compilation compiled = compile_check(lint, &files);
	struct list packages = cuda_packages(lint);
	struct source source = source_scan(lint, compiled.decoded);
	if (!list_has(&lint->files, "pyproject.toml") && !list_has(&lint->files, "requirements.txt"))
		lint_report(lint, "no-manifest", NULL, 0,
		            "the pack has neither pyproject.toml nor requirements.txt; add one that names "
		            "what it needs");
	report_matches(lint, &source, &packages);
	encoding_check(lint, &source, compiled.text_reads);
	return step_finish();
}
