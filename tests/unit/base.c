#include <math.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/json.h"
#include "base/proc.h"
#include "base/text.h"
#include "base/version.h"
#include "tap.h"

static char *
printable(const char *text)
{
	return text_printable(text, strlen(text));
}

static void
test_text(void)
{
	struct list keys = {0};

	is(printable("\x1b[31mred\x1b[0m"), "red", "colours are dropped");
	is(printable("\x1b]0;title\a"), "\ufffd]0;title\ufffd", "other escapes are defused");
	is(printable("\xc2\x9b"), "\ufffd", "so are 8-bit controls");
	is(printable("a\r\nb\rc"), "a\nb\nc", "a carriage return cannot overwrite a line");
	is(printable("\u65e5\u672c \xff \xed\xa0\x80"), "\u65e5\u672c \ufffd \ufffd\ufffd\ufffd",
	   "only UTF-8 survives");
	is(text_without_ci_commands("a::b\n \u2003::error::x ##[y]"), "a::b\n \u2003: :error::x # #[y]",
	   "a CI runner's commands are defused");
	is(text_last_lines("a\nb\nc\n", 2), "b\nc", "last lines");
	is(text_shorten("\u65e5\u672c", 4), "\u65e5 [...]", "shortening cuts between characters");
	is(text_shell_quote("it's $x"), "'it'\\''s $x'", "shell quoting");
	list_extend(&keys, WORDS("cpu", "timeout"));
	is(text_nearest("timout", &keys), "timeout", "a misspelling finds its word");
	is(text_nearest("banana", &keys), NULL, "a stranger finds none");
}

static void
test_paths(void)
{
	is(path_safe_name("../../x"), "_._.._x", "a name cannot climb");
	is(path_safe_name("a\":<>|*?b"), "a_______b", "nor hold what an upload refuses");
	ok(path_is_plain_name("why?") && !path_is_plain_name("a/b") && !path_is_plain_name(".."),
	   "an earlier run's name may hold that, and still cannot climb");
	ok(path_climbs("..") && path_climbs("a/../b") && path_climbs("a/..") && !path_climbs("a../..b"),
	   "only a whole component climbs");
	is(path_within("/a/bc", "/a/b"), NULL, "a sibling with a common prefix is outside");
	is(path_within("/a/b/c", "/a/b"), "c", "a child is inside");
	is(path_absolute("/no-such/x/../y/"), "/no-such/y", "a missing path is still normalised");
}

static const char *
parse_error(const char *text)
{
	char *error;

	json_parse(text, strlen(text), &error);
	return error;
}

static const char *
nested(size_t depth)
{
	char *text = allocate(2 * depth + 1);

	memset(text, '[', depth);
	memset(text + depth, ']', depth);
	return text;
}

static void
test_json(void)
{
	const char *odd = "[18446744073709551615,NaN,-Infinity,\"\xff\"]",
	           *torn = "{\"a\":1}\nnonsense\n{\"b\":";
	json *numbers = json_new_object();

	is(json_text(json_parse(odd, strlen(odd), NULL)), "[18446744073709551615,null,null,\"\ufffd\"]",
	   "a 64-bit seed survives, and the output is strict");
	ok(starts_with(parse_error("{\n \"a\": 1,\n}"), "line 3, column 1"), "an error has its place");
	ok(parse_error("{} {}") && parse_error("") && parse_error("{\"a\":"),
	   "trailing and missing text are errors");
	ok(!parse_error("12") && !parse_error("{}\r\n"), "a bare number and trailing space are not");
	ok(!parse_error(nested(JSON_MAX_DEPTH)), "nesting up to the limit is read");
	ok(contains(parse_error(nested(JSON_MAX_DEPTH + 2)), "deeper"), "deeper nesting is refused");
	is(json_text(json_parse_lines(torn, strlen(torn))), "[{\"a\":1}]", "torn lines are left out");
	json_set_number(numbers, "a", 3);
	json_set_number(numbers, "b", 0.1);
	json_set_number(numbers, "c", NAN);
	is(json_text(numbers), "{\"a\":3,\"b\":0.1,\"c\":null}", "numbers are written plainly");
}

static int
shell(const char *script, double timeout, struct capture *capture)
{
	return proc_run(&(struct command){.argv = WORDS("sh", "-c", script)}, timeout, capture);
}

static void
test_processes(void)
{
	struct capture echo = {.input = allocate(MIB), .input_length = MIB}, hung = {0}, killed = {0},
	               daemon = {0};

	ok(shell("cat; exit 7", 60, &echo) == 7 && echo.out.length == MIB,
	   "input larger than a pipe comes back");
	ok(shell("trap '' TERM; sleep 600", 0.1, &hung) == -1 && hung.timed_out,
	   "a deaf child is ended at its timeout");
	shell("kill -s SEGV $$", 60, &killed);
	is(killed.ending, "was killed by SIGSEGV", "a signal is named");
	ok(shell("sleep 600 &", 60, &daemon) == 0, "a background job holding the pipe is not waited for");
	setenv("GH_TOKEN", "secret", 1);
	is(proc_output(WORDS("sh", "-c", "echo ${GH_TOKEN-withheld}")), "withheld",
	   "children get no git token");
}

static void
last_message(enum exit_code code, const char *cause)
{
	(void)cause;
	_exit((int)code + 10);
}

static int
status_of_dying_child(bool own_last_words)
{
	int status = 0;

	fflush(NULL);
	pid_t child = fork();
	if (child == 0) {
		if (own_last_words)
			msg_on_death(last_message);
		close(STDERR_FILENO);
		die(EXIT_TOOL, "on purpose");
	}
	waitpid(child, &status, 0);
	return WEXITSTATUS(status);
}

static void
test_death(void)
{
	msg_on_death(last_message);
	ok(status_of_dying_child(true) == EXIT_TOOL + 10, "a process that dies has its last words");
	ok(status_of_dying_child(false) == EXIT_TOOL, "but not those of the one that forked it");
	msg_on_death(NULL);
}

static void
test_versions(void)
{
	ok(version_compare("v0.3.64", "0.27.0") < 0, "versions go by number, not by letter");
	ok(version_compare("1.2", "1.2.0") == 0, "a missing number is 0");
	ok(constraint_admits(">=0.3, <1", "0.33.0") && !constraint_admits(">=0.3, <1", "1.0.0"),
	   "every clause must hold");
	ok(constraint_admits("~=1.2.3", "1.2.9") && !constraint_admits("~=1.2.3", "1.3.0"),
	   "~= keeps all but the last number");
	ok(constraint_admits("==1.2.*", "1.2.9") && !constraint_admits("!=1.2.*", "1.2.9"),
	   "a star stands for the rest");
	ok(!constraint_is_valid("=>1") && !constraint_is_valid(">=1 <2"),
	   "a mistyped constraint is no constraint");
}

int
main(void)
{
	test_text();
	test_paths();
	test_versions();
	test_json();
	test_processes();
	test_death();
	return tap_done();
}
