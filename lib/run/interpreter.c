#include "run/interpreter.h"

#include "base/home.h"
#include "base/proc.h"
#include "base/text.h"
#include "run/plan.h"
#include "run/remembered.h"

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

const char *
interpreter_find(const char *request)
{
	const char *python = plan()->fresh ? NULL : json_string(remembered_load(question(request)), "python");
	struct capture said = {0};

	if (python && find_program(python))
		return python;
	struct command command = {
	    .argv = WORDS(need_program("uv"), "python", "find", "--no-project", "--system", request),
	    .folder = "/"};
	if (proc_run(&command, TIMEOUT_SECONDS, &said) != 0)
		return NULL;
	json *answer = json_new_object();
	python = text_trim(buf_text(&said.out));
	json_set_string(answer, "python", python);
	remembered_save(question(request), answer);
	return python;
}

const char *
interpreter_under_test(void)
{
	return plan()->python_existing ? plan()->python_existing : interpreter_find(plan_python_request());
}
