#include "run/step.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/text.h"
#include "run/job.h"
#include "run/logged.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "run/status.h"
#include "run/waiver.h"

static struct step current;

static char *
step_path(enum level level)
{
	return run_path("steps/%s.json", levels[level].name);
}

json *
step_save(enum level level, struct step_result result)
{
	json *step = json_new_object();

	json_set_string(step, "name", levels[level].name);
	json_set_string(step, "status", status_name(result.status));
	fault_set(step, result.fault);
	json_set_number(step, "duration_seconds", result.seconds);
	json_set_string(step, "error", result.error);
	json_set(step, "findings", result.findings);
	json_set(step, "facts", result.facts);
	return step;
}

struct step_result
step_read(const json *step)
{
	return (struct step_result){
	    .status = status_of(step),
	    .fault = fault_of(step),
	    .error = json_string(step, "error"),
	    .seconds = json_number(step, "duration_seconds"),
	    .findings = json_get(step, "findings"),
	    .facts = json_get(step, "facts"),
	};
}

struct step_result
step_load_from(const char *folder, enum level level)
{
	return step_read(json_load(strf("%s/steps/%s.json", folder, levels[level].name)));
}

struct step_result
step_load(enum level level)
{
	return step_load_from(rundir(), level);
}

static void
publish(enum status status, enum exit_code fault, const char *error)
{
	struct step_result result = (struct step_result){
	    status, fault, error, clock_now() - current.started, current.findings, current.facts};

	msg_on_death(NULL);
	json_save(step_path(current.level), step_save(current.level, result));
}

static void
publish_failure(enum exit_code code, const char *cause)
{
	publish(STATUS_FAIL, code == EXIT_PASSED ? EXIT_TOOL : code, cause);
}

void
step_retract(enum level level)
{
	rundir_retract_reports();
	/* Its notes are about an earlier attempt. What is still missing counts as missing without them. */
	file_remove(run_path("run.json"));
	if (level == LEVEL_INSTALL)
		file_remove(run_path("models.json"));
	for (enum level later = LEVEL_COUNT; later-- > level;)
		if (later == level || level_depends_on(later, level))
			file_remove(step_path(later));
	if (level_depends_on(LEVEL_EXECUTION, level))
		WORKFLOW_EACH (workflow, plan())
			job_withdraw(workflow->name, STAGE_CONVERTED);
}

struct step *
step_begin(enum level level)
{
	plan();
	step_retract(level);
	current = (struct step){level, clock_now(), json_new_array(), json_new_object(), false};
	msg_on_death(publish_failure);
	return &current;
}

struct step *
step_in_hand(void)
{
	return current.facts ? &current : NULL;
}

void
step_apply_waivers(void)
{
	json *waived = json_has(current.facts, "waived") ? json_share(json_get(current.facts, "waived"))
	                                                 : json_new_array();

	/* A pack that does not install or load has nothing to compare. */
	waivers_apply(current.findings, waived, NULL, !levels[current.level].provides);
	if (json_count(waived))
		json_set(current.facts, "waived", waived);
}

static void
print_findings(void)
{
	if (!summary_follows() || current.is_preview)
		findings_print(current.findings, "");
}

/* Each boot repeats what a pack's threads raise as it loads. */
static void
take_logged_exceptions(void)
{
	struct step_result registration = step_load(LEVEL_REGISTRATION);
	json *logged = json_new_array();

	logged_exceptions_take(logged);
	JSON_EACH (finding, logged)
		if (!finding_of_same_cause(registration.findings, finding) &&
		    !finding_of_same_cause(json_get(registration.facts, "waived"), finding))
			json_add(current.findings, json_share(finding));
}

int
step_finish(void)
{
	const struct level_info *level = &levels[current.level];

	if (level->needs != RESOURCE_NONE)
		take_logged_exceptions();
	step_apply_waivers();
	const char *error = findings_sum_up(current.findings);
	print_findings();
	if (error)
		return step_fail(EXIT_PACK, error);
	publish(STATUS_PASS, EXIT_PASSED, NULL);
	return EXIT_PASSED;
}

int
step_fail_with_findings(const char *error)
{
	print_findings();
	return step_fail(EXIT_PACK, error);
}

int
step_skip(const char *reason)
{
	step_apply_waivers();
	/* [test.lint] may have made an error of a warning. */
	if (findings_sum_up(current.findings))
		return step_finish();
	print_findings();
	publish(STATUS_SKIPPED, EXIT_PASSED, reason);
	return EXIT_PASSED;
}

int
step_fail(enum exit_code code, const char *error)
{
	publish_failure(code, error);
	return (int)code;
}

json *
step_need(enum level level)
{
	plan();
	struct step_result step = step_load(level);
	if (step.status == STATUS_BLOCKED)
		die(EXIT_USAGE, "%s has not been done in %s; run %s first", levels[level].name, rundir_name,
		    levels[level].command[0]);
	if (step.status == STATUS_SKIPPED)
		die(EXIT_USAGE, "%s was skipped in %s: %s", levels[level].name, rundir_name,
		    text_or(step.error, ""));
	if (step.status != STATUS_PASS)
		die(EXIT_USAGE, "%s did not pass in %s; mend that and run %s first", levels[level].name,
		    rundir_name, levels[level].command[0]);
	return step.facts;
}
