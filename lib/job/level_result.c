#include "job/level_result.h"

#include "base/clock.h"
#include "base/text.h"
#include "run/job.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "run/step.h"

#define NAMED_FAILURES 5

struct tally {
	size_t missing, failed, passed;
	bool on_stand_ins;
	enum exit_code worst;
	double seconds;
	struct list failures, executed, unchecked;
};

static void
add_once(struct list *list, const char *item)
{
	if (item && !list_has(list, item))
		list_add(list, copy_string(item));
}

static void
count_verdict(struct tally *tally, const char *name, const json *verdict, const json *pack_nodes)
{
	tally->seconds += json_number(verdict, "duration_seconds");
	JSON_EACH (node, json_get(verdict, "nodes"))
		if (same(json_string(node, "state"), "ran") &&
		    json_includes(pack_nodes, json_string(node, "type")))
			add_once(&tally->executed, json_string(node, "type"));
	JSON_EACH (check, json_get(verdict, "unchecked"))
		add_once(&tally->unchecked, json_as_string(check));
	tally->passed += verdict_has_passed(verdict);
	tally->on_stand_ins |= verdict_passed_on_stand_ins(verdict);
	if (verdict_exit_code(verdict) == EXIT_PASSED)
		return;
	if (verdict_exit_code(verdict) > (int)tally->worst)
		tally->worst = verdict_exit_code(verdict);
	if (tally->failed++ < NAMED_FAILURES)
		list_add(&tally->failures,
		         strf("%s: %s", name, json_string_or(verdict, "error", "no verdict")));
}

static const char *
describe_failures(const struct tally *tally, size_t total)
{
	return strf("%zu of %zu workflow%s failed\n%s%s", tally->failed, total, plural(total),
	            list_join(&tally->failures, "\n"), tally->failed > NAMED_FAILURES ? "\n..." : "");
}

int
tally_execution_level(void)
{
	const json *pack_nodes = json_get(step_need(LEVEL_REGISTRATION), "nodes");
	struct list selected = plan_selected();
	struct tally tally = {0};

	LIST_EACH (name, selected) {
		json *verdict = json_load(job_path(name, "verdict.json"));
		if (verdict)
			count_verdict(&tally, name, verdict, pack_nodes);
		else
			tally.missing++;
		json_free(verdict);
	}
	if (tally.missing && !tally.failed) {
		step_retract(plan_execution_level());
		return EXIT_USAGE;
	}
	struct step *step = step_begin(plan_execution_level());
	step->started = clock_now() - tally.seconds;
	list_sort(&tally.executed);
	json_set(step->facts, "executed_nodes", json_new_strings(&tally.executed));
	json_set(step->facts, "unchecked", json_new_strings(&tally.unchecked));
	json_set_flag(step->facts, "on_stand_ins", tally.on_stand_ins);
	if (plan_nothing_to_run())
		die(EXIT_PACK, "%s", plan_nothing_to_run());
	if (!selected.count)
		return step_skip(json_string(plan(), "execution_skip"));
	if (tally.failed)
		return step_fail(tally.worst, describe_failures(&tally, selected.count));
	/* Another shard's workflows may have run. The merged report has the last word. */
	if (!tally.passed)
		return json_get(plan(), "shard") ? step_skip(NO_WORKFLOW_RAN)
		                                 : step_fail(EXIT_USAGE, NO_WORKFLOW_RAN);
	return step_finish();
}
