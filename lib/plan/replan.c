#include "plan/replan.h"

#include "base/file.h"
#include "base/text.h"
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

static void
remove_results(const char *name)
{
	static const char *const files[][2] = {
	    {"jobs", ""},
	    {"videos", ""},
	    {"logs", ".log"},
	    {"logs", "_console.log"},
	    {"logs", "_resources.csv"},
	    {"screenshots", ".png"},
	    {"screenshots", "_executed.png"},
	    {"thumbnails/screenshots", ".png"},
	    {"thumbnails/screenshots", "_executed.png"},
	};

	for (size_t i = 0; i < COUNT(files); i++)
		file_remove(run_path("%s/%s%s", files[i][0], name, files[i][1]));
}

void
replan_withdraw(const struct planned *planned)
{
	for (enum level level = 0; level < LEVEL_COUNT; level++)
		if (levels[level].reads_workflows)
			step_retract(level);
	JSON_EACH (workflow, json_get(plan(), "workflows"))
		if (!is_unchanged(workflow, planned))
			remove_results(json_string(workflow, "name"));
}
