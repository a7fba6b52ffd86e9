#include "gpu/level.h"

#include "base/clock.h"
#include "base/text.h"
#include "gpu/replaying.h"
#include "gpu/result.h"
#include "judge/card_faults.h"
#include "judge/case_judging.h"
#include "run/installed_code.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "run/witness.h"
#include "smoke/runner.h"
#include "smoke/schedule.h"
#include "smoke/setup.h"

struct workflows {
	struct case_record *items;
	size_t count;
};

static struct workflows
choose_workflows(void)
{
	struct list names = plan_execution_level() == LEVEL_NONE ? (struct list){0} : plan_selected();
	struct workflows chosen = {allocate((names.count + 1) * sizeof(*chosen.items)), 0};

	LIST_EACH (name, names)
		chosen.count += choose_workflow(name, &chosen.items[chosen.count]);
	return chosen;
}

/* Returns why it did not, if that is no finding. */
static const char *
judge_loading(json *findings)
{
	JOURNAL_EACH (fact, journal_load(json_load_lines(witness_journal(WITNESS_BOOT_JOURNAL)))) {
		if (fact->kind != FACT_IMPORTED || !same(fact->pack, plan()->pack.name))
			continue;
		if (fact->ok)
			return NULL;
		struct cause cause = cause_of(fact->chain, (struct circumstances){.pack = plan()->pack.name});
		const char *traceback = traceback_text(fact->document);
		const char *words = strf("the pack does not load on the simulated GPU: it raised %s",
		                         case_first_line(traceback_headline(fact->document)));
		struct place place = traceback_blame(traceback, plan()->pack.name);
		if (cause.kind == CAUSE_DEFECT)
			finding_append(
			    findings, (struct finding){text_or(card_fault_rule(cause.topic), "import-failed"),
			                               SEVERITY_ERROR, words, place.file, place.line,
			                               .traceback = traceback});
		return words;
	}
	return "ComfyUI did not boot on the simulated GPU; see server.log";
}

static void
run_all(struct recorder *recorder, struct choice_of_cases choice, struct workflows workflows)
{
	double budget = plan()->smoke.budget / 2; /* for each of the three parts */

	if (choice.stranded.count) {
		schedule_run(recorder, &choice.stranded, budget, false);
		setup_keep_pictures();
		fflush(recorder->file.stream);
		choose_cases(&choice, recorder->file.temporary, &choice.stranded);
	}
	replay_cases(recorder, &choice, schedule_deadline(budget));
	double deadline = clock_now() + budget;
	ITEM_EACH (struct case_record, workflow, workflows)
		replay_workflow(recorder, *workflow, deadline);
}

int
gpu_level_run(struct list named)
{
	const char *obstacle = plan()->cuda || plan_is_attached()
	                           ? "it needs a CPU lane, and a server of ct's own"
	                           : setup_obstacle();
	struct choice_of_cases choice = {0};

	installed_code_check();
	struct step *step = step_begin(LEVEL_GPU);
	file_remove(run_path("%s", levels[LEVEL_GPU].name));
	if (obstacle)
		return step_skip(obstacle);
	struct step_result smoke = step_load(LEVEL_SMOKE);
	if (json_flag(smoke.facts, "debugger_was_quit"))
		return step_skip("you quit the debugger");
	if (smoke.status != STATUS_BLOCKED)
		choose_cases(&choice, run_path(CASE_FILE), &named);
	struct workflows workflows = named.count ? (struct workflows){0} : choose_workflows();
	if (!choice.count && !choice.stranded.count && !workflows.count)
		return step_skip("no case or workflow that ran touched a model, a device or a picture");
	bool had_inputs = file_exists(run_path("nodes"));
	struct recorder *recorder = setup_begin(GPU_CASE_FILE, NULL, false);
	obstacle = judge_loading(step->findings);
	if (!obstacle && !recorder->object_info)
		obstacle = "ComfyUI did not boot on the simulated GPU; see server.log";
	if (!obstacle)
		run_all(recorder, choice, workflows);
	setup_end();
	if (obstacle)
		json_add_string(json_set(step->facts, "unchecked", json_new_array()),
		                strf("the pack on a GPU: %s", obstacle));
	int code = obstacle ? step_skip(obstacle) : gpu_result_publish(step);
	if (!had_inputs && !json_count(step->findings))
		file_remove(run_path("nodes"));
	return code;
}
