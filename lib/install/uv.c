#include "install/uv.h"

#include "base/file.h"
#include "base/home.h"
#include "base/proc.h"
#include "base/text.h"
#include "base/version.h"
#include "run/plan.h"

/* From it on, `uv pip compile` downloads a Python that is missing. mk/setup.sh has the same number. */
#define OLDEST "0.9.20"
#define FIND_SECONDS 300

/* It answers "uv 0.9.20 (...)". */
static const char *
version_of(const char *uv)
{
	const char *answer = proc_output(WORDS(uv, "--version"));
	struct list words = text_split(answer ? answer : "", " ");

	if (words.count < 2)
		die(EXIT_TOOL, "%s does not tell its version; install uv again", uv);
	return words.items[1];
}

const char *
uv_program(void)
{
	static const char *uv;

	if (uv)
		return uv;
	const char *first = need_program("uv"), *version = version_of(first),
	           *fetched = find_fetched_program("uv");
	if (version_compare(version, OLDEST) >= 0)
		uv = first;
	else if (fetched && version_compare(version_of(fetched), OLDEST) >= 0)
		uv = fetched;
	else
		die(EXIT_TOOL,
		    "%s is uv %s, and ct needs " OLDEST
		    " or later; update it, or run `make setup` in ct's source",
		    first, version);
	return uv;
}

const char *
uv_find_python(const char *request)
{
	struct capture said = {0};
	struct command command = {
	    .argv = WORDS(need_program("uv"), "python", "find", "--no-project", "--system", request),
	    .folder = "/"};
	const char *python =
	    proc_run(&command, FIND_SECONDS, &said) == 0 ? text_trim(buf_text(&said.out)) : "";

	return file_exists(python) ? python : NULL;
}

const char *
python_under_test(void)
{
	return plan()->python_existing ? plan()->python_existing : uv_find_python(plan_python_request());
}
