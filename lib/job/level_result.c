#include "job/level_result.h"

#include "base/clock.h"
#include "base/text.h"
#include "run/job.h"
#include "run/plan.h"
#include "run/step.h"
#include "run/verdict.h"

#define NAMED_FAILURES 5

struct totals {
	size_t missing, failed, passed, broken;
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
count_verdict(struct totals *totals, const char *name, const struct verdict *verdict, const json *pack_nodes)
{
	totals->seconds += verdict->duration_seconds;
	JSON_EACH (node, verdict->nodes)
		if (same(json_string(node, "state"), "ran") && !json_flag(node, "hooks_unproved") &&
		    json_includes(pack_nodes, json_string(node, "type")))
			add_once(&totals->executed, json_string(node, "type"));
	JSON_EACH (check, verdict->unchecked)
		add_once(&totals->unchecked, json_as_string(check));
	totals->passed += verdict_has_passed(verdict);
	totals->broken += verdict->ending.reason == REASON_KNOWN_BROKEN;
	totals->on_stand_ins |= verdict_passed_on_stand_ins(verdict);
	if (verdict_exit_code(verdict) == EXIT_PASSED)
		return;
	if (verdict_exit_code(verdict) > totals->worst)
		totals->worst = verdict_exit_code(verdict);
	if (totals->failed++ < NAMED_FAILURES)
		list_add(&totals->failures,
		         strf("%s: %s", name, text_or(verdict->ending.error, "no verdict")));
}

static const char *
describe_failures(const struct totals *totals, size_t total)
{
	return strf("%zu of %zu workflow%s failed\n%s%s", totals->failed, total, plural(total),
	            list_join(&totals->failures, "\n"), totals->failed > NAMED_FAILURES ? "\n..." : "");
}

int
level_result_publish(void)
{
	const json *pack_nodes = json_get(step_need(LEVEL_REGISTRATION), "nodes");
	struct list selected = plan_selected();
	struct totals totals = {0};

	LIST_EACH (name, selected) {
		struct verdict verdict = verdict_of(name);
		if (verdict.document)
			count_verdict(&totals, name, &verdict, pack_nodes);
		else
			totals.missing++;
		json_free(verdict.document);
	}
	if (totals.missing && !totals.failed) {
		step_retract(plan_execution_level());
		return EXIT_USAGE;
	}
	struct step *step = step_begin(plan_execution_level());
	step->started = clock_now() - totals.seconds;
	list_sort(&totals.executed);
	json_set(step->facts, "executed_nodes", json_new_strings(&totals.executed));
	json_set(step->facts, "unchecked", json_new_strings(&totals.unchecked));
	json_set_flag(step->facts, "on_stand_ins", totals.on_stand_ins);
	if (plan_nothing_to_run())
		die(EXIT_PACK, "%s", plan_nothing_to_run());
	if (!selected.count)
		return step_skip(plan()->execution_skip ? plan()->execution_skip
		                                        : "there is no workflow to run");
	if (totals.failed)
		return step_fail(totals.worst, describe_failures(&totals, selected.count));
	if (!totals.passed && totals.broken)
		return step_skip("every workflow that ran is known to be broken");
	/* Another shard's workflows may have run, or a level that runs nodes. The report has the last word.
	 */
	if (!totals.passed)
		return plan()->is_shard || plan()->default_levels || (plan()->levels & LEVEL_BIT(LEVEL_GPU))
		           ? step_skip(NO_WORKFLOW_RAN)
		           : step_fail(EXIT_USAGE, NO_WORKFLOW_RAN);
	return step_finish();
}
