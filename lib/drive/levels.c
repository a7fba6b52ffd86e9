#include "drive/levels.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/text.h"
#include "drive/children.h"
#include "drive/commands.h"
#include "drive/edited_first.h"
#include "run/job.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "run/simulated_gpu.h"
#include "run/step.h"
#include "run/verdict.h"

static struct verdict
attempt(enum level level, const char *workflow)
{
	if (!commands_run(level, levels[level].each_workflow, &(struct list){WORDS(workflow), 1}))
		return verdict_load(NULL);
	return verdict_of(workflow);
}

/* False when a failure of ours left workflows without a verdict. */
static bool
run_workflows(enum level level, struct list *done)
{
	struct list selected = plan_selected();

	LIST_EACH (workflow, selected) {
		/* Under --watch, a verdict stands until an edit withdraws it. */
		if (file_exists(job_path(workflow, "verdict.json")))
			continue;
		list_add(done, workflow);
		struct verdict verdict = attempt(level, workflow);
		if (verdict.ending.reason == REASON_CACHED) {
			warn("trying %s once more", workflow);
			verdict = attempt(level, workflow);
		}
		if (!verdict.document || children_must_stop())
			return false;
		bool failed = verdict_exit_code(&verdict) != EXIT_PASSED;
		json_free(verdict.document);
		if (failed && plan()->fail_fast)
			break;
	}
	return true;
}

/* The level's step, which is blocked when we failed to get one. */
static struct step_result
run_level(enum level level)
{
	const struct level_info *info = &levels[level];
	struct list done = {0};

	if (!commands_run(level, info->before, &done) ||
	    (info->each_workflow && !run_workflows(level, &done)))
		return (struct step_result){.status = STATUS_BLOCKED};
	struct child child = child_start(info->command, CHILD_SPEAKS);
	child_wait(&child);
	struct step_result step = step_load(level);
	if (step.status == STATUS_BLOCKED)
		children_note_trouble(level, &child);
	else if (done.count && !children_must_stop())
		commands_run(level, info->after, &done);
	return step;
}

static bool
is_simulated(enum level level)
{
	return level == LEVEL_GPU || (level >= LEVEL_REGISTRATION &&
	                              json_flag(step_load(LEVEL_REGISTRATION).facts, LOADS_ONLY_ON_GPU));
}

static void
announce(enum level level, struct step_result step, double seconds)
{
	const char *name = levels[level].name;
	const char *time = strf("%.1f s", seconds);

	if (is_quiet())
		return;
	/* The reports give only this part, which leaves out conversion, restarts and screenshots. */
	if (step.status != STATUS_BLOCKED && levels[level].each_workflow)
		time = strf("%s, of which %.1f s in workflows", time, step.seconds);
	/* That ends the run, whose result says why. */
	if (step.status == STATUS_SKIPPED && levels[level].provides != RESOURCE_NONE)
		say_as(TONE_DOUBTFUL, "skip", "%s (%s)", name, time);
	else if (step.status == STATUS_SKIPPED)
		say_as(TONE_DOUBTFUL, "skip", "%s: %s", name, step.error ? step.error : "");
	else if (step.status == STATUS_PASS)
		say_as(TONE_GOOD, "pass", "%s%s%s (%s)", name,
		       is_simulated(level) ? ", on a simulated GPU" : "",
		       json_flag(step.facts, "on_stand_ins") ? ", on stand-ins" : "", time);
	else
		say_as(TONE_BAD, step.fault == EXIT_PACK ? "FAIL" : "ERROR", "%s (%s)", name, time);
}

static bool
has_browser(void)
{
	if (!plan_needs_browser())
		return true;
	struct child check = child_start(WORDS("ct-browser", "check"), CHILD_QUIET);
	if (child_wait(&check) == EXIT_PASSED)
		return true;
	for (enum level level = 0; level < LEVEL_COUNT; level++)
		if ((plan()->levels & LEVEL_BIT(level)) && levels[level].browser != BROWSER_NEVER)
			children_note_trouble(level, &check);
	children_note_stop("stopped for want of a browser");
	return false;
}

static bool
has_encoder(void)
{
	enum level level = plan_execution_level();

	if (level == LEVEL_NONE || !levels[level].check[0] || !plan_selected().count)
		return true;
	struct child check = child_start(levels[level].check, CHILD_QUIET);
	if (child_wait(&check) == EXIT_PASSED)
		return true;
	children_note_trouble(level, &check);
	children_note_stop("stopped for want of ffmpeg");
	return false;
}

static bool
has_failure_to_explain(enum level level)
{
	bool has_failure = false;

	for (enum level earlier = 0; earlier < level && levels[level].explains_failures; earlier++)
		has_failure |= level_depends_on(level, earlier) && step_load(earlier).fault == EXIT_PACK;
	return has_failure;
}

static void
run_in_order(void)
{
	level_set passed = 0;

	for (enum level level = 0; level < LEVEL_COUNT && !children_must_stop(); level++) {
		enum level needed = level_prerequisite(level);
		if (!(plan()->levels & LEVEL_BIT(level)))
			continue;
		/* The summary names these. */
		if (needed != LEVEL_NONE && !(passed & LEVEL_BIT(needed)) && !has_failure_to_explain(level))
			continue;
		children_allow_abandoning(levels[level].needs == RESOURCE_SERVER);
		double started = clock_now();
		struct step_result step = step_load(level);
		bool kept = step.status != STATUS_BLOCKED;
		if (!kept)
			step = run_level(level);
		if (children_must_stop())
			return;
		if (!kept)
			announce(level, step, clock_now() - started);
		if (step.status == STATUS_PASS) {
			passed |= LEVEL_BIT(level);
			if (level == LEVEL_REGISTRATION && !kept) {
				children_allow_abandoning(true);
				run_edited_first();
			}
		} else if (step.status != STATUS_SKIPPED && plan()->fail_fast) {
			children_note_stop(STOPPED_BY_FAIL_FAST);
			return;
		}
	}
}

/* Each level sets its old findings aside as it ends. Which old side fits follows from the install. */
static bool
has_old_side(void)
{
	double started = clock_now();

	if (!plan()->since.commit)
		return true;
	struct step_result install = run_level(LEVEL_INSTALL);
	if (children_must_stop())
		return false;
	announce(LEVEL_INSTALL, install, clock_now() - started);
	if (install.status != STATUS_PASS)
		return install.status != STATUS_BLOCKED;
	struct child child = child_start(WORDS("ct-since", "--old-side"), CHILD_SPEAKS);
	if (child_wait(&child) == EXIT_PASSED)
		return true;
	children_note_trouble(LEVEL_SINCE, &child);
	children_note_stop("stopped for want of the old side");
	return false;
}

void
levels_run(void)
{
	if (has_browser() && has_encoder() && has_old_side())
		run_in_order();
}
