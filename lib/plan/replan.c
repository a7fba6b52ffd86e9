#include "plan/replan.h"

#include "base/file.h"
#include "base/text.h"
#include "run/job.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "run/step.h"

static bool
is_unchanged(const json *before, const struct planned *planned)
{
	const char *name = json_string(before, "name");

	for (size_t i = 0; i < planned->choice.count; i++) {
		const struct workflow *workflow = &planned->choice.workflows[i];
		struct buf stored = {0};
		if (!same(workflow->name, name))
			continue;
		file_read(job_path(name, "workflow.json"), WORKFLOW_MAX_BYTES, &stored);
		return same(buf_text(&stored), buf_text(&workflow->file.text)) &&
		       json_object_equal((json *)before, json_at(json_get(planned->plan, "workflows"), i));
	}
	return false;
}

void
replan_withdraw(const struct planned *planned)
{
	for (enum level level = 0; level < LEVEL_COUNT; level++)
		if (levels[level].reads_workflows)
			step_retract(level);
	WORKFLOW_EACH (workflow, plan())
		if (!is_unchanged(workflow->document, planned))
			job_withdraw(workflow->name, STAGE_PLANNED);
}
