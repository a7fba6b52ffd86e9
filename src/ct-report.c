/* ct-report: derive the reports of a run from its plan, step files and verdicts. */
#include <string.h>

#include "base/file.h"
#include "merge/site.h"
#include "report/badge.h"
#include "report/github.h"
#include "report/junit.h"
#include "report/lines.h"
#include "report/models.h"
#include "report/page.h"
#include "report/results.h"
#include "report/summary.h"
#include "report/terminal.h"
#include "run/lines.h"
#include "run/plan.h"
#include "run/rundir.h"

static void
tell_github(enum exit_code code, const char *cause)
{
	(void)code;
	github_tell_error("ct-report: no report was made", cause, NULL, 0);
}

static void
publish(const char *name, const char *text)
{
	file_write(run_path("%s", name), text, strlen(text));
}

int
main(int argc, char **argv)
{
	const struct cli_option options[] = {RUNDIR_OPTION, SITE_OPTIONS, {0}};
	const struct cli cli = {
	    .name = "ct-report",
	    .operands = "[--merge -o DIR RUN...]",
	    .max_operands = CLI_ANY,
	    .summary = "Write the reports of a run, and sum it up. The exit status is the run's.",
	    .options = options,
	};

	msg_on_death(tell_github);
	struct list runs = cli_parse(&cli, argc, argv);
	if (site_is_asked_for(&runs))
		return site_merge(&runs);
	plan();
	rundir_retract_reports();
	struct run_outcome run = outcome_of_run();
	/* An interrupted run must end soon. */
	if (!run.unfinished)
		lines_record();
	outcome_add_lines(&run, run.unfinished ? NULL : json_load(run_path(LINES_FILE)));
	json *results = results_publish(&run);
	models_record();
	publish("junit.xml", junit_text(results));
	publish("summary.md", summary_text(results));
	if (run.lines)
		publish("lcov.info", lcov_text(run.lines));
	page_publish(results, run.lines);
	/* Last, so that a run whose reports could not be written has none. */
	publish("badge.svg", badge_text(json_get(results, "result")));
	github_tell(results, plan()->pack.dir);
	terminal_print_results(results);
	return (int)run.exit_code;
}
