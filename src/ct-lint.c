#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/text.h"
#include "javascript/level.h"
#include "lint/hazards.h"
#include "lint/lint.h"
#include "lint/syntax.h"
#include "lint/warnings.h"
#include "run/rundir.h"

/* Each adds its findings and publishes the step, with step_finish or step_skip. */
static int (*const checkers[LEVEL_COUNT])(struct lint *lint) = {
    [LEVEL_SYNTAX] = syntax_check,
    [LEVEL_WARNINGS] = warnings_check,
    [LEVEL_HAZARDS] = hazards_check,
    [LEVEL_JAVASCRIPT] = javascript_check,
};

static bool
is_lint_level(enum level level)
{
	return same(levels[level].command[0], "ct-lint");
}

static int
list_rules(void)
{
	for (const struct rule *rule = rules; rule->id; rule++)
		if (is_lint_level(rule->level))
			say("%s\t%s\t%s", rule->id, levels[rule->level].name,
			    rule->severity == SEVERITY_ERROR ? "error" : "warning");
	return EXIT_PASSED;
}

static enum level
chosen_level(const char *name)
{
	struct list ours = {0};

	for (enum level level = 0; level < LEVEL_COUNT; level++)
		if (is_lint_level(level))
			list_add(&ours, levels[level].name);
	if (!list_has(&ours, name ? name : ""))
		die(EXIT_USAGE, "name one of these levels: %s", list_join(&ours, ", "));
	return level_named(name);
}

/* What is said from here on goes to stderr. */
static FILE *
take_stdout(void)
{
	FILE *stream = fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "w");

	if (!stream || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
		die(EXIT_TOOL, "cannot write the result:");
	return stream;
}

int
main(int argc, char **argv)
{
	bool listing = false, as_json = false, strict = false;
	const struct cli_option options[] = {
	    RUNDIR_OPTION,
	    {'l', "rules", NULL, "list the rules, and check nothing", .flag = &listing},
	    {0, "json", NULL, "print the level's result as JSON, and all else to stderr", .flag = &as_json},
	    {0, "strict", NULL, "exit 1 for a warning too", .flag = &strict},
	    {0}};
	struct list operands =
	    cli_parse(&(struct cli){"ct-lint", "LEVEL", "Check the pack's source against a level's rules.", 0,
	                            1, options},
	              argc, argv);

	if (listing)
		return list_rules();
	enum level level = chosen_level(operands.count ? operands.items[0] : NULL);
	FILE *json_output = as_json ? take_stdout() : NULL;
	struct lint lint = lint_begin(level);
	int code = checkers[level](&lint);
	struct step_result result = step_load(level);
	if (json_output && (fprintf(json_output, "%s\n", json_text(step_save(level, result))) < 0 ||
	                    fclose(json_output) != 0))
		die(EXIT_TOOL, "cannot write the result:");
	size_t findings = json_count(result.findings);
	if (!strict || code != EXIT_PASSED || !findings)
		return code;
	warn("--strict fails on the %zu warning%s", findings, plural(findings));
	return EXIT_PACK;
}
