#include "jq/assertion.h"

#include <string.h>

#include "base/home.h"
#include "base/proc.h"
#include "base/text.h"
#include "jq/strict_filter.h"

#define JQ_SECONDS 10
#define JQ_COMPILE_ERROR 3
#define COMPLAINT_LIMIT 300

/* The parentheses keep an empty filter from meaning ".", and a leading dash from being an option. */
static int
run_jq(const char *filter, struct capture *capture)
{
	struct buf program = {0};

	home_read("tools/assertion.jq", &program);
	buf_printf(&program, "(%s\n)", filter);
	struct command jq = {
	    .argv = WORDS(need_program("jq"), "-c", program.data),
	    .env = WORDS("HOME=/dev/null"), /* ~/.jq could redefine anything */
	};

	return proc_run(&jq, JQ_SECONDS, capture);
}

static const char *
complaint(const struct capture *capture)
{
	const char *line = strstr(buf_text(&capture->err), "jq: error");
	const char *cause = line ? strstr(line + strlen("jq: "), ": ") : NULL;

	if (!cause)
		return strf("jq %s", capture->ending);
	char *text = copy_bytes(cause + 2, strcspn(cause + 2, "\n"));
	/* jq's place and its guess about the shell are not true of a config file. */
	for (const char *const *noise = WORDS(" at <top-level>", " (Unix shell"); *noise; noise++) {
		char *found = strstr(text, *noise);
		if (found)
			*found = '\0';
	}
	return text_shorten(text, COMPLAINT_LIMIT);
}

const char *
assertion_syntax_error(const char *filter)
{
	/* With no input, jq compiles the filter and never runs it. */
	struct capture capture = {.input = ""};
	int code = run_jq(filter, &capture);

	if (code != 0 && code != JQ_COMPILE_ERROR)
		die(EXIT_TOOL, "cannot check an assertion: %s", complaint(&capture));
	return code ? complaint(&capture) : NULL;
}

/* jq -e looks at the last value alone, and takes an empty selection, or its length, for true. */
static const char *
judge_values(const char *lines)
{
	for (const char *const *bad = WORDS("false", "null", "[]", "{}", "\"\"", "0"); *bad; bad++)
		if (starts_with(lines, strf("%s\n", *bad)) || contains(lines, strf("\n%s\n", *bad)))
			return strf("gave %s", *bad);
	return *lines ? NULL : "matched nothing";
}

struct assertion_result
assertion_run(const char *filter, const char *input)
{
	struct capture capture = {.input = input, .input_length = strlen(input)};
	int code = run_jq(strict_filter(filter), &capture);
	struct assertion_result result = {.timed_out = capture.timed_out};

	if (capture.timed_out)
		result.failure = capture.ending;
	else if (code != 0)
		result.failure = strf("failed: %s", complaint(&capture));
	else
		result.failure = judge_values(buf_text(&capture.out));
	buf_free(&capture.out);
	buf_free(&capture.err);
	return result;
}
