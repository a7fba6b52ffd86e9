/* ct-supply: find what each workflow needs and this machine lacks, and supply what can be. */
#include "base/file.h"
#include "base/text.h"
#include "run/job.h"
#include "run/need.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "run/step.h"
#include "supply/supply.h"

static bool only_missing;

static const struct cli cli = {
    .name = "ct-supply",
    .operands = "[NAME...]",
    .summary = "Find the models, media and nodes that the selected workflows lack, and stand in for them.",
    .max_operands = CLI_ANY,
    .options =
        (const struct cli_option[]){
            RUNDIR_OPTION,
            {0, "missing", NULL, "keep what has been supplied already", .flag = &only_missing},
            {0},
        },
};

static const char *
how_met(const json *need, const json *stand_ins)
{
	struct list ways = {0};

	JSON_EACH (stand_in, stand_ins)
		if (same(json_string(stand_in, "name"), json_string(need, "name")) &&
		    !list_has(&ways, json_string(stand_in, "how")))
			list_add(&ways, json_string(stand_in, "how"));
	if (ways.count)
		return list_join(&ways, "; ");
	return same(json_string(need, "met_by"), MET_BY_FILE) ? "found in another folder"
	                                                      : "not needed to run it";
}

static void
announce(const char *name, const json *supply)
{
	JSON_EACH (need, json_get(supply, "needs")) {
		if (need_is_unmet(need))
			say("%s needs %s", name, need_explain(need));
		else
			say("%s needs %s: %s", name, json_string(need, "description"),
			    how_met(need, json_get(supply, "stand_ins")));
	}
}

int
main(int argc, char **argv)
{
	struct list operands = cli_parse(&cli, argc, argv);

	step_need(LEVEL_REGISTRATION);
	struct list names = plan_selected_or(&operands);
	LIST_EACH (name, names) {
		if (only_missing && file_exists(job_path(name, "supply.json")))
			continue;
		show_progress("supplying %s", name);
		rundir_retract_reports();
		job_withdraw(name, STAGE_SUPPLIED);
		json *supply = supply_workflow(plan_workflow(name));
		json_save(job_path(name, "supply.json"), supply);
		announce(name, supply);
		json_free(supply);
	}
	return EXIT_PASSED;
}
