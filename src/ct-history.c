#include <string.h>

#include "base/text.h"
#include "expect/check.h"
#include "expect/repeat.h"
#include "job/gather.h"
#include "job/level_result.h"
#include "run/finding.h"
#include "run/job.h"
#include "run/need.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "run/step.h"
#include "run/verdict.h"

static struct verdict
give_verdict(const char *workflow)
{
	struct verdict verdict = verdict_of(workflow);
	struct evidence evidence;

	step_need(LEVEL_REGISTRATION);
	/* ct-queue removes it, so it is this prompt's; and the server may no longer have the outputs. */
	if (verdict.ending.status != STATUS_BLOCKED)
		return verdict;
	verdict = gather_verdict(workflow, &evidence);
	bool succeeded = verdict_has_passed(&verdict);
	check_verdict(&verdict, plan()->pack.dir, true);
	if (plan()->repeat && succeeded && verdict_has_passed(&verdict))
		repeat_judge(&verdict, job_obtain(workflow, "repeated.json", "ct-repeat"));
	check_conclude(&verdict);
	json_save(job_path(workflow, "verdict.json"), verdict_save(&verdict));
	return verdict;
}

static int
print_verdict(const struct verdict *verdict)
{
	const char *name = verdict->name, *error = text_or(verdict->ending.error, "");
	const char *cause =
	    summary_follows() ? ""
	                      : strf(": %s", text_shorten(copy_bytes(error, strcspn(error, "\n")), 4 * KIB));
	bool passed = verdict_has_passed(verdict);

	if (passed)
		say_as(TONE_GOOD, "  pass", "%s (%.2f s)%s", name, verdict->duration_seconds,
		       verdict_passed_on_stand_ins(verdict)
		           ? strf(", on stand-ins for %s", stand_ins_name(verdict->stand_ins))
		           : "");
	else if (verdict->ending.status == STATUS_SKIPPED)
		say_as(TONE_DOUBTFUL, "  skip", "%s [%s]%s", name, reason_name(verdict->ending.reason),
		       cause);
	else
		say_as(TONE_BAD, "  FAIL", "%s [%s]%s", name, reason_name(verdict->ending.reason), cause);
	if (!passed && is_verbose() && verdict->ending.traceback)
		say("%s", text_trim(verdict->ending.traceback));
	json *others = json_new_array();
	FINDING_EACH (finding, verdict->findings)
		if (!same(finding.message, error) && !summary_follows())
			json_add(others, json_share(finding.document));
	findings_print(others, "    ");
	return verdict_exit_code(verdict);
}

int
main(int argc, char **argv)
{
	bool defer = false;
	const struct cli_option options[] = {
	    RUNDIR_OPTION,
	    {0, "defer", NULL, "leave the level's result to a later call without WORKFLOW", .flag = &defer},
	    {0},
	};
	struct list operands = cli_parse(
	    &(struct cli){"ct-history", "[WORKFLOW]",
	                  "Judge a watched workflow, and add up the execution level.", 0, 1, options},
	    argc, argv);

	if (operands.count) {
		struct verdict verdict = give_verdict(plan_selected_or(&operands).items[0]);
		int code = print_verdict(&verdict);
		if (!defer && plan_execution_level() != LEVEL_NONE)
			level_result_publish();
		return code;
	}
	if (plan_execution_level() == LEVEL_NONE)
		die(EXIT_USAGE, "the plan has no execution level; add one to [test] levels and run ct-init");
	int code = level_result_publish();
	if (step_load(plan_execution_level()).status == STATUS_BLOCKED)
		die(code, "some workflows have no verdict yet; run ct-queue, ct-watch and ct-history on each "
		          "first");
	return code;
}
