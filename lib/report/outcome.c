#include "report/outcome.h"

#include "base/file.h"
#include "base/text.h"
#include "run/finding.h"
#include "run/job.h"
#include "run/lines.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "run/status.h"
#include "run/verdict.h"

#define PACK_CANNOT_LOAD "the pack cannot load on this machine"

static enum exit_code
worse(enum exit_code a, enum exit_code b)
{
	return a > b ? a : b;
}

static void
set_outcome(struct outcome *outcome, enum status status, enum exit_code fault, const char *error)
{
	outcome->status = status;
	outcome->fault = fault;
	outcome->error = error;
}

static const char *
name_of(const struct outcome *outcome)
{
	return json_string(outcome->planned, "name");
}

bool
is_faultless(const json *record)
{
	return fault_of(record) == EXIT_PASSED && !findings_sum_up(json_get(record, "findings"));
}

/* Take a step or a verdict at its word, if it is whole, is about this subject and agrees with itself. */
static void
read_record(struct outcome *outcome, const char *file, bool is_verdict)
{
	if (!file_exists(run_path("%s", file)))
		return;
	json *record = json_load(run_path("%s", file));
	enum status status =
	    same(json_string(record, "name"), name_of(outcome)) ? status_of(record) : STATUS_BLOCKED;
	const char *error = json_string(record, "error");
	bool clean = is_faultless(record);

	outcome->record = record;
	if (status == STATUS_FAIL) {
		set_outcome(outcome, STATUS_FAIL, fault_of_failed(record), error);
	} else if (status == STATUS_PASS && clean &&
	           (!is_verdict || json_at(verdict_load(record).evidence, 0))) {
		set_outcome(outcome, STATUS_PASS, EXIT_PASSED, NULL);
	} else if (status == STATUS_SKIPPED && clean &&
	           (!is_verdict || json_flag(outcome->planned, "stand_ins") || plan()->since.commit ||
	            json_has(json_get(outcome->planned, "expect"), "broken"))) {
		set_outcome(outcome, STATUS_SKIPPED, EXIT_PASSED, error);
	} else {
		outcome->record = NULL;
		set_outcome(outcome, STATUS_FAIL, EXIT_TOOL,
		            strf("%s is damaged, or is not the result of %s; run the test again", file,
		                 name_of(outcome)));
	}
}

static struct outcome *
planned_outcomes(const char *key, size_t *count)
{
	json *entries = json_get(plan()->document, key);
	struct outcome *outcomes = allocate((json_count(entries) + 1) * sizeof(*outcomes));

	JSON_EACH (entry, entries)
		outcomes[(*count)++].planned = entry;
	return outcomes;
}

static struct outcome *
find_level(const struct run_outcome *run, enum level level)
{
	for (size_t i = 0; i < run->level_count; i++)
		if (level_named(name_of(&run->levels[i])) == level)
			return &run->levels[i];
	return NULL;
}

static void
read_run_file(struct run_outcome *run)
{
	json *file = json_load(run_path("run.json"));

	run->stopped = json_string(file, "stopped");
	run->troubles = json_get(file, "troubles");
	if (file_exists(run_path("run.json")) && !json_is_object(file))
		run->stopped = "run.json is damaged, so how the run ended is not known";
}

static void
read_levels(struct run_outcome *run)
{
	run->levels = planned_outcomes("levels", &run->level_count);
	for (size_t i = 0; i < run->level_count; i++) {
		struct outcome *level = &run->levels[i];
		if (level_named(name_of(level)) == LEVEL_NONE)
			die(EXIT_USAGE, "%s/plan.json has the unknown level \"%s\"; use the ct that wrote it",
			    rundir_name, name_of(level));
		read_record(level, strf("steps/%s.json", name_of(level)), false);
		JSON_EACH (trouble, run->troubles)
			if (level->status != STATUS_FAIL &&
			    same(json_string(trouble, "level"), name_of(level)))
				set_outcome(level, STATUS_FAIL, EXIT_TOOL, json_string(trouble, "message"));
	}
}

/* Registration is skipped when the pack cannot load for want of what this machine lacks. */
static bool
cannot_load(const struct run_outcome *run)
{
	const struct outcome *registration = find_level(run, LEVEL_REGISTRATION);

	return registration && registration->status == STATUS_SKIPPED;
}

static void
skip_unless_loaded(struct run_outcome *run)
{
	for (struct outcome *level = run->levels; level < run->levels + run->level_count; level++)
		if (cannot_load(run) && level->status == STATUS_BLOCKED &&
		    level_depends_on(level_named(name_of(level)), LEVEL_REGISTRATION))
			set_outcome(level, STATUS_SKIPPED, EXIT_PASSED, PACK_CANNOT_LOAD);
}

static const char *
reason_to_skip(const struct run_outcome *run, const json *workflow)
{
	if (!json_flag(workflow, "selected"))
		return json_string_or(workflow, "skip_reason", "not selected");
	if (plan_execution_level() == LEVEL_NONE)
		return "no execution level is planned";
	return cannot_load(run) ? PACK_CANNOT_LOAD : plan()->execution_skip;
}

static void
read_workflows(struct run_outcome *run)
{
	run->workflows = planned_outcomes("workflows", &run->workflow_count);
	for (size_t i = 0; i < run->workflow_count; i++) {
		struct outcome *workflow = &run->workflows[i];
		const char *skip = reason_to_skip(run, workflow->planned);
		if (skip)
			set_outcome(workflow, STATUS_SKIPPED, EXIT_PASSED, skip);
		else
			read_record(workflow, strf("jobs/%s/verdict.json", name_of(workflow)), true);
	}
}

static size_t
count_workflows(const struct run_outcome *run, enum status status)
{
	size_t count = 0;

	for (size_t i = 0; i < run->workflow_count; i++)
		count += run->workflows[i].status == status;
	return count;
}

static const json *
fact_of(const struct outcome *level, const char *key)
{
	return level ? json_get(json_get(level->record, "facts"), key) : NULL;
}

/* One that is known to be broken has run, and failed as it should. */
static bool
has_run_any(const struct run_outcome *run)
{
	for (size_t i = 0; i < run->workflow_count; i++)
		if (ending_load(run->workflows[i].record).reason == REASON_KNOWN_BROKEN)
			return true;
	JSON_EACH_KEY (name, replay, fact_of(find_level(run, LEVEL_GPU), "workflows"))
		if (has_status(replay, STATUS_PASS))
			return true;
	return count_workflows(run, STATUS_PASS);
}

static enum exit_code
worst_fault(const struct outcome *outcomes, size_t count)
{
	enum exit_code worst = EXIT_PASSED;

	for (size_t i = 0; i < count; i++)
		if (!same(outcomes[i].error, NO_WORKFLOW_RAN))
			worst = worse(worst, outcomes[i].fault);
	return worst;
}

/* An execution level is no better than the verdicts behind it, whatever its step says. */
static void
check_against_verdicts(struct outcome *execution, const struct run_outcome *run)
{
	const char *opt_out = plan()->execution_skip;
	size_t failed = count_workflows(run, STATUS_FAIL), missing = count_workflows(run, STATUS_BLOCKED);

	if (execution->status == STATUS_FAIL || execution->status == STATUS_BLOCKED)
		return;
	if (opt_out)
		set_outcome(execution, STATUS_SKIPPED, EXIT_PASSED, opt_out);
	else if (missing)
		set_outcome(
		    execution, STATUS_FAIL, EXIT_TOOL,
		    strf("the level ended with no verdict for %zu workflow%s", missing, plural(missing)));
	else if (failed)
		set_outcome(execution, STATUS_FAIL, worst_fault(run->workflows, run->workflow_count),
		            strf("%zu workflow%s failed", failed, plural(failed)));
	else if (plan_nothing_to_run())
		set_outcome(execution, STATUS_FAIL, EXIT_PACK, plan_nothing_to_run());
	else if (!has_run_any(run) && !plan()->is_shard && !plan()->default_levels)
		set_outcome(execution, STATUS_FAIL, EXIT_USAGE, NO_WORKFLOW_RAN);
}

/* The pack's nodes that could run somewhere, and did not here. */
static struct list
nodes_not_run(const struct run_outcome *run)
{
	struct list nodes = json_strings(fact_of(find_level(run, LEVEL_REGISTRATION), "nodes")), rest = {0};

	LIST_EACH (node, nodes) {
		bool counts = true;
		for (const struct outcome *level = run->levels; level < run->levels + run->level_count;
		     level++)
			counts &= !json_includes(fact_of(level, "executed_nodes"), node) &&
			          !same(json_string(json_get(fact_of(level, "nodes"), node), "reason"),
			                NODE_HAS_NO_OUTPUTS);
		if (counts)
			list_add(&rest, node);
	}
	return rest;
}

/* The level that was the nodes' best chance to run takes the failure. A shard has only some of them. */
static enum exit_code
fail_for_too_little(const struct run_outcome *run, enum exit_code fault, const char *error)
{
	struct outcome *level = find_level(run, level_first(plan()->levels & LEVELS_WITH(runs_nodes)));

	for (size_t i = 0; i < run->level_count; i++)
		if (run->levels[i].status == STATUS_BLOCKED)
			return EXIT_PASSED;
	if (!level)
		level = find_level(run, plan_execution_level());
	if (!level)
		level = find_level(run, LEVEL_REGISTRATION);
	if (!level || json_number(json_get(plan()->document, "shard"), "count") > 1)
		return EXIT_PASSED;
	set_outcome(level, STATUS_FAIL, fault, error);
	return fault;
}

static enum exit_code
require_all_nodes(const struct run_outcome *run)
{
	struct list not_run = nodes_not_run(run), missed = {0};

	LIST_EACH (node, not_run)
		if (!json_includes(plan()->smoke.exclude, node))
			list_add(&missed, node);
	if (!missed.count)
		return EXIT_PASSED;
	return fail_for_too_little(run, EXIT_PACK,
	                           strf("[test] require_all_nodes is set, and %zu node%s did not run: %s",
	                                missed.count, plural(missed.count), list_abridge(&missed)));
}

/* Where nodes or workflows were to run, one has to. A pack of scripts alone has none. */
static bool
ran_nothing(const struct run_outcome *run)
{
	const struct outcome *execution = find_level(run, plan_execution_level());
	bool was_due = plan()->default_levels && execution && execution->status == STATUS_SKIPPED;

	if (plan()->is_shard || plan()->execution_skip || (execution && execution->status == STATUS_BLOCKED))
		return false;
	for (enum level level = 0; level < LEVEL_COUNT; level++) {
		const struct outcome *outcome = levels[level].runs_nodes ? find_level(run, level) : NULL;
		if ((outcome && outcome->status == STATUS_BLOCKED) ||
		    json_count(fact_of(outcome, "executed_nodes")))
			return false;
		was_due |= json_count(fact_of(outcome, "nodes")) > 0;
	}
	return was_due && !has_run_any(run) && nodes_not_run(run).count;
}

static const struct outcome *
failed_prerequisite(const struct run_outcome *run, enum level level)
{
	while ((level = level_prerequisite(level)) != LEVEL_NONE) {
		const struct outcome *prerequisite = find_level(run, level);
		if (prerequisite && prerequisite->status == STATUS_FAIL)
			return prerequisite;
	}
	return NULL;
}

/* Why a level that was due has no result. */
static const char *
why_no_result(struct run_outcome *run, enum level level, bool failed_fast)
{
	const struct outcome *prerequisite = failed_prerequisite(run, level);

	if (prerequisite)
		return strf("%s failed", name_of(prerequisite));
	run->unfinished |= !failed_fast;
	return run->stopped ? run->stopped : strf("%s has not finished", levels[level].command[0]);
}

static void
explain_blocked(struct run_outcome *run, bool failed_fast)
{
	size_t judged = count_workflows(run, STATUS_PASS) + count_workflows(run, STATUS_FAIL);
	size_t missing = count_workflows(run, STATUS_BLOCKED);
	const char *workflow_cause = NULL;

	for (size_t i = 0; i < run->level_count; i++) {
		struct outcome *outcome = &run->levels[i];
		enum level level = level_named(name_of(outcome));
		const char *cause =
		    run->stopped ? run->stopped : strf("%s left no verdict for it", name_of(outcome));
		if (outcome->status == STATUS_BLOCKED) {
			cause = why_no_result(run, level, failed_fast);
			outcome->error = levels[level].each_workflow && judged
			                     ? strf("unfinished, with a verdict for %zu of %zu workflows: %s",
			                            judged, judged + missing, cause)
			                     : strf("not run: %s", cause);
		}
		if (!levels[level].each_workflow)
			continue;
		workflow_cause = cause;
		run->unfinished |= missing && outcome->status == STATUS_FAIL && !failed_fast;
	}
	for (size_t i = 0; i < run->workflow_count; i++)
		if (run->workflows[i].status == STATUS_BLOCKED)
			run->workflows[i].error = strf("not run: %s", workflow_cause);
}

struct run_outcome
outcome_of_run(void)
{
	struct run_outcome run = {0};

	read_run_file(&run);
	read_levels(&run);
	skip_unless_loaded(&run);
	read_workflows(&run);
	struct outcome *execution = find_level(&run, plan_execution_level());
	if (execution && !cannot_load(&run))
		check_against_verdicts(execution, &run);

	enum exit_code worst =
	    worse(worst_fault(run.levels, run.level_count), worst_fault(run.workflows, run.workflow_count));
	if (worst == EXIT_PASSED && plan()->require_all_nodes)
		worst = require_all_nodes(&run);
	/* That nothing could run must not hide what another level found. */
	if (worst == EXIT_PASSED && execution && same(execution->error, NO_WORKFLOW_RAN)) {
		worst = execution->fault;
		run.nothing_ran = worst != EXIT_PASSED;
	}
	if (worst == EXIT_PASSED && (cannot_load(&run) || ran_nothing(&run))) {
		worst = EXIT_USAGE;
		run.nothing_ran = true;
	}
	bool failed_fast = worst != EXIT_PASSED && same(run.stopped, STOPPED_BY_FAIL_FAST);
	explain_blocked(&run, failed_fast);
	run.unfinished |= !run.level_count || (run.stopped && !failed_fast);
	run.exit_code =
	    json_count(run.troubles) || (run.unfinished && worst != EXIT_USAGE) ? EXIT_TOOL : worst;
	return run;
}

void
outcome_add_lines(struct run_outcome *run, json *lines)
{
	struct line_count count = lines_count(lines);
	double due = plan()->least_lines;

	run->lines = count.total ? lines : NULL;
	if (run->exit_code != EXIT_PASSED || due <= 0)
		return;
	if (!count.total)
		run->exit_code =
		    fail_for_too_little(run, EXIT_TOOL,
		                        "[test.coverage] lines is set, and none could be measured: that "
		                        "takes uv, coverage.py from the package index, and no --server-url");
	else if (100.0 * (double)count.ran < due * (double)count.total)
		run->exit_code = fail_for_too_little(run, EXIT_PACK,
		                                     strf("[test.coverage] lines is %g, and %zu%% of the "
		                                          "statements ran; the report shows the others",
		                                          due, lines_percent(count)));
}
