#include "drive/edited_first.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/text.h"
#include "drive/children.h"
#include "drive/commands.h"
#include "run/job.h"
#include "run/plan.h"
#include "run/step.h"
#include "watch/touched.h"

/* Without a video, whichever execution level is planned. */
static void
try_workflows(const struct list *workflows)
{
	const struct level_info *light = &levels[LEVEL_EXECUTION_LIGHT];
	enum level level = plan_execution_level();

	if (!workflows->count || !commands_run(level, light->before, workflows))
		return;
	LIST_EACH (workflow, *workflows)
		if (!commands_run(level, light->each_workflow, &(struct list){WORDS(workflow), 1}))
			break;
}

static void
try_nodes(enum level level, const struct list *nodes)
{
	struct list words = {0};

	list_extend(&words, levels[level].command);
	list_add(&words, "--");
	list_extend(&words, nodes->items);
	child_run(words.items, CHILD_SPEAKS);
	step_retract(level);
}

void
run_edited_first(void)
{
	static json *last_digests;
	enum level level = level_first(plan()->levels & LEVELS_WITH(runs_nodes));
	double started = clock_now();

	/* Only a level that runs every node delays the workflows enough to make this worthwhile. */
	if (!plan()->watch || level == LEVEL_NONE || plan_skips_made_up_cases() ||
	    json_count(plan()->smoke.nodes))
		return;
	json *digests = touched_digests();
	struct list nodes = touched_nodes(last_digests, digests), workflows = {0};
	if (last_digests && nodes.count && 2 * nodes.count <= json_count(digests) && !is_quiet()) {
		if (plan_execution_level() != LEVEL_NONE)
			workflows = touched_workflows(&nodes);
		say("first, what the edit touches: %s", list_abridge(&nodes));
		/* No summary will have the causes of these verdicts. */
		unsetenv(SUMMARY_VARIABLE);
		try_workflows(&workflows);
		setenv(SUMMARY_VARIABLE, "1", 1);
		if (!children_must_stop())
			try_nodes(level, &nodes);
		LIST_EACH (workflow, workflows)
			job_withdraw(workflow, STAGE_CONVERTED);
		children_forget_notes();
		if (children_must_stop())
			return;
		say("that took %.1f s; now the whole pack", clock_now() - started);
	}
	json_free(last_digests);
	last_digests = digests;
}
