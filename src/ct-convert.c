/* ct-convert: turn each workflow into the prompt that the server takes. */
#include "base/text.h"
#include "browser/conversion.h"
#include "run/job.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "run/status.h"
#include "run/step.h"

static bool only_missing;

static const struct cli cli = {
    .name = "ct-convert",
    .operands = "[NAME...]",
    .summary = "Turn the selected workflows into the prompts that the server takes.",
    .max_operands = CLI_ANY,
    .options =
        (const struct cli_option[]){
            RUNDIR_OPTION,
            {0, "missing", NULL, "keep the conversions that exist", .flag = &only_missing},
            {0},
        },
};

/* The others are converted for ct-validate, which says what is wrong with them. */
static bool
is_selected(const char *name)
{
	return plan_workflow(name)->selected;
}

static enum exit_code
announce(const json *conversion, const char *name)
{
	/* The summary has them from the verdict, if there is to be one. */
	if (!summary_follows() || !is_selected(name) || plan_execution_level() == LEVEL_NONE)
		findings_print(json_get(conversion, "findings"), "");
	if (json_flag(conversion, "ok"))
		return EXIT_PASSED;
	bool is_packs = fault_of(conversion) == EXIT_PACK;
	if (is_packs && !is_selected(name))
		return EXIT_PASSED;
	if (!is_packs || !summary_follows())
		warn("%s", json_string(conversion, "error"));
	return is_packs ? EXIT_PACK : EXIT_TOOL;
}

static struct list
to_convert(const struct list *names, enum exit_code *worst)
{
	struct list wanted = {0};

	LIST_EACH (name, *names) {
		json *kept = only_missing ? json_load(job_path(name, "conversion.json")) : NULL;
		/* A failure of ours says nothing about the workflow, and is worth another try. */
		if (!kept || fault_of(kept) == EXIT_TOOL)
			list_add(&wanted, name);
		else if (!json_flag(kept, "ok") && is_selected(name))
			*worst = EXIT_PACK;
		json_free(kept);
	}
	return wanted;
}

int
main(int argc, char **argv)
{
	struct list operands = cli_parse(&cli, argc, argv);
	enum exit_code worst = EXIT_PASSED;

	step_need(LEVEL_REGISTRATION);
	struct list wanted = plan_prepared_or(&operands), names = to_convert(&wanted, &worst);
	if (names.count)
		rundir_retract_reports();
	LIST_EACH (name, names)
		job_withdraw(name, STAGE_CONVERTED);
	LIST_EACH (name, names) {
		show_progress("converting %s", name);
		json *conversion = conversion_make(plan_workflow(name));
		json_save(job_path(name, "conversion.json"), conversion);
		enum exit_code code = announce(conversion, name);
		worst = code > worst ? code : worst;
		json_free(conversion);
	}
	return (int)worst;
}
