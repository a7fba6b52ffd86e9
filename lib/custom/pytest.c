#include "custom/pytest.h"

#include <string.h>

#include "base/file.h"
#include "base/home.h"
#include "base/text.h"
#include "custom/test_requirements.h"
#include "run/lines.h"
#include "run/pack_files.h"
#include "run/plan.h"
#include "run/rundir.h"

#define RESULTS "pytest.ndjson"
/* pytest's exit codes. */
#define SOME_FAILED 1
#define NONE_FOUND 5
#define SHOWN_LINES 40

/* A release may leave its tests out. */
static void
copy_tests(const char *pack, const struct list *paths)
{
	struct list all = pack_files(plan()->pack.dir), missing = {0};

	LIST_EACH (file, all)
		LIST_EACH (path, *paths)
			if (path_within(file, same(path, ".") ? "tests" : path) &&
			    !file_exists(strf("%s/%s", pack, file)))
				list_add(&missing, file);
	pack_copy(plan()->pack.dir, &missing, pack);
}

struct list
pytest_prepare(const struct installation *install, const char *pack, struct list *env)
{
	const char *python = install->python;
	struct list argv = {0}, paths = json_strings(plan()->pytest);

	folder_make(live_path("%s", ""));
	file_remove(live_path(RESULTS));
	if (plan_tests_release())
		copy_tests(pack, &paths);
	if (python)
		list_add(env, strf("CT_TEST_PACKAGES=%s",
		                   test_requirements_install(
		                       python, plan_tests_release() ? plan()->pack.dir : pack, &paths)));
	lines_add_setting(env, install);
	list_add(env, strf("CT_COMFYUI_DIR=%s", text_or(install->comfyui_dir, "")));
	list_extend(&argv, WORDS(python ? python : need_program("python3"), home_data("tools/run_pytest.py"),
	                         live_path(RESULTS), plan()->cuda ? "cuda" : "cpu"));
	list_extend(&argv, paths.items);
	return argv;
}

static void
note_failure(json *findings, const json *test)
{
	const char *module = json_string(test, "missing_module"), *name = json_string(test, "name");
	const char *cause =
	    module ? strf("needs the module %s; name its package in requirements-test.txt", module)
	           : strf("fails: %s", text_shorten(json_string_or(test, "error", ""), 400));

	FINDING_EACH (earlier, module ? findings : NULL)
		if (ends_with(earlier.message, cause))
			return;
	finding_append(findings, (struct finding){"test-failed", SEVERITY_ERROR, strf("%s %s", name, cause),
	                                          json_string(test, "file"), (long)json_number(test, "line"),
	                                          .traceback = json_string(test, "traceback")});
}

void
pytest_judge(struct step *step, int code, const struct capture *capture)
{
	json *tests = json_set(step->facts, "tests", json_new_object());
	const char *output = text_printable(capture->out.data, capture->out.length), *running = NULL;
	size_t passed = 0, failed = 0;

	/* A test's later lines replace its earlier ones. */
	JSON_EACH (test, json_load_lines(live_path(RESULTS)))
		if (json_string(test, "name"))
			json_set(tests, json_string(test, "name"), json_share(test));
	JSON_EACH_KEY (name, test, tests) {
		if (!json_string(test, "status")) {
			running = name;
			json_set_string(test, "status", status_name(STATUS_FAIL));
			json_set_string(test, "error", strf("pytest %s", capture->ending));
		}
		passed += has_status(test, STATUS_PASS);
		failed += has_status(test, STATUS_FAIL);
		if (has_status(test, STATUS_FAIL))
			note_failure(step->findings, test);
	}
	say("pytest: %zu passed, %zu failed, %zu skipped", passed, failed,
	    json_count(tests) - passed - failed);
	if (running || (failed && code == SOME_FAILED) || (code == 0 && passed))
		return;
	const char *cause = code == NONE_FOUND ? "found no test; check the paths in [test] pytest"
	                    : code == 0        ? "skipped every test, so nothing was checked"
	                                       : strf("%s: %s", capture->ending,
	                                              text_shorten(text_last_lines(text_trim(output), 1), KIB));
	finding_append(
	    step->findings,
	    (struct finding){"pytest-failed", code == 0 ? SEVERITY_WARNING : SEVERITY_ERROR,
	                     strf("pytest %s", cause),
	                     .traceback = text_shorten(text_last_lines(output, SHOWN_LINES), 16 * KIB)});
}
