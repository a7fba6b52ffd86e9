/* ct-expect: hold a stored run to the pack's expectations, or accept its outputs as references. */
#include "base/file.h"
#include "base/text.h"
#include "expect/check.h"
#include "expect/output.h"
#include "expect/reference.h"
#include "plan/pack.h"
#include "run/finding.h"
#include "run/job.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "run/verdict.h"

static bool accepting, for_lane, showing_input;
static const char *pack;

static const struct cli cli = {
    .name = "ct-expect",
    .operands = "[WORKFLOW]...",
    .summary = "Check a run's outputs against what the pack expects, or accept them as references.",
    .max_operands = CLI_ANY,
    .options =
        (const struct cli_option[]){
            RUNDIR_OPTION,
            {0, "accept", NULL, "store the outputs in the pack, as references", .flag = &accepting},
            {0, "lane", NULL, "with --accept: store them for the run's lane alone", .flag = &for_lane},
            {0, "input", NULL, "print what the assertions are given", .flag = &showing_input},
            {'p', "pack", "PACK", "the pack's folder, if it is not where the run found it", .value = &pack},
            {0},
        },
};

static void
find_pack(void)
{
	if (!pack && accepting &&
	    (source_is_remote(plan()->pack.source) ||
	     path_within(plan()->pack.dir, path_absolute(rundir_workspace()))))
		die(EXIT_USAGE, "the run tested a clone of %s; name your own checkout with -p",
		    plan()->pack.source);
	if (!pack)
		pack = plan()->pack.dir;
	if (!is_folder(pack))
		die(EXIT_USAGE, "there is no pack at %s; name its folder with -p", pack);
	pack = path_absolute(pack);
}

static struct verdict
stored_verdict(const char *workflow)
{
	struct verdict verdict = verdict_of(workflow);

	if (verdict.ending.status == STATUS_BLOCKED || !same(verdict.name, workflow))
		die(EXIT_USAGE, "%s has no verdict; run ct-run, or ct-queue, ct-watch and ct-history, first",
		    workflow);
	return verdict;
}

static int
show_input(const struct verdict *verdict)
{
	puts(outputs_for_jq(verdict));
	return EXIT_PASSED;
}

static bool
tell_skip(const struct verdict *verdict)
{
	if (verdict->ending.status == STATUS_SKIPPED)
		say_as(TONE_DOUBTFUL, "skip", "%s: %s", verdict->name, text_or(verdict->ending.error, ""));
	return verdict->ending.status == STATUS_SKIPPED;
}

static int
recheck(const struct verdict *stored)
{
	struct verdict checked = check_undo(stored);
	const char *workflow = stored->name;

	if (tell_skip(stored))
		return EXIT_PASSED;
	check_verdict(&checked, pack, false);
	check_conclude(&checked);
	const struct verdict *verdict =
	    verdict_exit_code(&checked) == EXIT_PASSED && check_failed_later(stored) ? stored : &checked;
	int code = verdict_exit_code(verdict);
	if (code == EXIT_PASSED)
		say_as(TONE_GOOD, "pass", "%s%s%s", workflow,
		       verdict_passed_on_stand_ins(verdict) ? ", on stand-ins" : "",
		       json_count(checked.expectations) ? "" : " (no expectation was checked)");
	else if (verdict->ending.reason == REASON_UNEXPECTED)
		say_as(TONE_BAD, "FAIL", "%s [%s]", workflow, reason_name(REASON_UNEXPECTED));
	else
		say_as(TONE_BAD, "FAIL", "%s [%s]: %s", workflow, reason_name(verdict->ending.reason),
		       text_shorten(text_or(verdict->ending.error, ""), 4 * KIB));
	JSON_EACH (entry, checked.expectations)
		if (json_flag(entry, "met"))
			say("    ok: %s", json_string(entry, "message"));
	FINDING_EACH (finding, verdict->findings)
		say("    %s", finding_describe(finding));
	FINDING_EACH (finding, verdict->waived)
		say("    waived: %s", finding_describe(finding));
	JSON_EACH (check, verdict->unchecked)
		say("    not checked: %s", json_as_string(check));
	return code;
}

static int
accept_outputs(const struct verdict *verdict)
{
	const char *workflow = verdict->name;
	const json *expect = plan_workflow(workflow)->expect;
	const char *objection = check_objection(verdict);

	if (tell_skip(verdict))
		return EXIT_PASSED;
	if (json_has(expect, "error") && verdict_exit_code(verdict) == EXIT_PASSED) {
		say_as(TONE_DOUBTFUL, "skip", "%s: it is expected to fail", workflow);
		return EXIT_PASSED;
	}
	json *outputs = objection ? NULL : outputs_not_ignored(outputs_of(verdict), expect);
	const char *folder = references_folder(pack, workflow, for_lane);
	if (!objection && !json_count(outputs) && !file_exists(folder)) {
		say_as(TONE_DOUBTFUL, "skip", "%s: it has no outputs", workflow);
		return EXIT_PASSED;
	}
	if (!objection)
		objection = references_store(folder, outputs);
	if (objection) {
		warn("%s is not accepted, and its references stay as they were: %s", workflow, objection);
		return EXIT_PACK;
	}
	say_as(TONE_GOOD, "accepted", "%s: %zu output%s in %s", workflow, json_count(outputs),
	       plural(json_count(outputs)), path_within(folder, pack));
	return EXIT_PASSED;
}

int
main(int argc, char **argv)
{
	struct list operands = cli_parse(&cli, argc, argv), workflows = plan_selected_or(&operands);
	int worst = EXIT_PASSED;

	if (accepting && showing_input)
		die(EXIT_USAGE, "--accept and --input do not go together; give one");
	if (for_lane && !accepting)
		die(EXIT_USAGE, "--lane goes with --accept; a check finds the lane's references by itself");
	if (!workflows.count)
		die(EXIT_USAGE, "%s ran no workflow, so it has no outputs; see ct-init(1)", rundir_name);
	if (!showing_input)
		find_pack();
	/* A missing verdict must not stop us half way through the pack. */
	LIST_EACH (workflow, workflows)
		json_free(stored_verdict(workflow).document);
	LIST_EACH (workflow, workflows) {
		struct verdict verdict = stored_verdict(workflow);
		int code = (accepting ? accept_outputs : showing_input ? show_input : recheck)(&verdict);
		worst = code > worst ? code : worst;
	}
	return worst;
}
