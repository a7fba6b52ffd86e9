#include "install/interpreter.h"

#include <sys/stat.h>

#include "base/answer_cache.h"
#include "base/file.h"
#include "base/home.h"
#include "base/proc.h"
#include "base/text.h"
#include "run/plan.h"

#define TIMEOUT_SECONDS 300

extern char **environ;

static const char *
question(const char *request)
{
	struct list settings = {0};

	for (char **setting = environ; *setting; setting++)
		if (starts_with(*setting, "PATH=") || starts_with(*setting, "UV_") ||
		    starts_with(*setting, "PYENV_VERSION="))
			list_add(&settings, *setting);
	list_sort(&settings);
	return strf("Python %s\n%s", request, list_join(&settings, "\n"));
}

/* An upgrade may put another version under the same name. NULL if it is gone. */
static const char *
identity(const char *python)
{
	struct stat status;

	if (!python || stat(python, &status) < 0)
		return NULL;
	return strf("%s %.0f", path_absolute(python), (double)status.st_ctime);
}

const char *
interpreter_find(const char *request)
{
	const json *known = plan()->fresh ? NULL : answer_cache_load(question(request));
	const char *python = json_string(known, "python");
	struct capture said = {0};

	if (identity(python) && same(identity(python), json_string(known, "identity")))
		return python;
	struct command command = {
	    .argv = WORDS(need_program("uv"), "python", "find", "--no-project", "--system", request),
	    .folder = "/"};
	python = proc_run(&command, TIMEOUT_SECONDS, &said) == 0 ? text_trim(buf_text(&said.out)) : NULL;
	if (!identity(python))
		return NULL;
	json *answer = json_new_object();
	json_set_string(answer, "python", python);
	json_set_string(answer, "identity", identity(python));
	answer_cache_save(question(request), answer);
	return python;
}

const char *
interpreter_under_test(void)
{
	return plan()->python_existing ? plan()->python_existing : interpreter_find(plan_python_request());
}
