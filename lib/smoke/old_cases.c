#include "smoke/old_cases.h"

#include "base/clock.h"
#include "base/text.h"
#include "judge/case_changes.h"
#include "judge/summaries.h"
#include "run/old_side.h"
#include "smoke/runner.h"

static struct judged_cases
cases_so_far(struct recorder *recorder)
{
	fflush(recorder->file.stream);
	return judged_cases_load(recorder->file.temporary);
}

static void
run_again(struct recorder *recorder, struct case_record record)
{
	record.reply = record.inputs = record.outputs = record.samplings = record.failed_after = NULL;
	record.is_unsteady = record.on_empty_cache = false;
	recorder_run(recorder, &record);
	recorder_add_case(recorder, &record);
}

/* They are what its users have saved, whatever inputs and defaults the node has now. */
static void
run_missing(struct recorder *recorder, const struct judged_cases *old, const struct list *nodes,
            double deadline)
{
	struct judged_cases own = cases_so_far(recorder);

	ITEM_EACH (struct judged_case, each, *old) {
		const struct case_record *record = &each->record;
		if (!list_has(nodes, record->node) || recorder_excuse(recorder, record->node).reason ||
		    judged_cases_find(&own, record->id) || each->outcome.end != CASE_RAN ||
		    record->role == CASE_CONTROL || record->law > LAW_DEVICE)
			continue;
		struct node_verdict *node = smoke_verdict_on(&recorder->verdict, record->node);
		if (node->went_over || any_word(same, node->reason, WORDS("failed", "over_limit")) ||
		    (record->role == CASE_VARIATION && !node->ran))
			continue;
		if (clock_now() < deadline)
			run_again(recorder, *record);
		else
			node->old_cases_left++;
	}
}

void
old_cases_run(struct recorder *recorder, const struct list *nodes, double deadline)
{
	struct judged_cases old = judged_cases_load(strf("%s/" CASE_FILE, old_side_folder()));

	run_missing(recorder, &old, nodes, deadline);
	struct judged_cases new = cases_so_far(recorder);
	struct case_changes changes = case_changes_between(&old, &new, TOLERANCE_EXACT);
	/* A result may follow from the process, as the order of a set does. */
	ITEM_EACH (struct case_change, change, changes)
		if (change->difference && !change->new->record.samplings)
			runner_halt();
	ITEM_EACH (struct case_change, change, changes) {
		struct case_record control = change->new->record;
		if (control.crash || control.limit)
			continue;
		control.role = CASE_CONTROL;
		control.control_of = control.id;
		control.variation = strf("%s, once more", text_or(control.variation, "with plain inputs"));
		control.law = control.law == LAW_FILE ? LAW_FILE : LAW_NONE;
		control.id = case_id(&control);
		run_again(recorder, control);
	}
}
