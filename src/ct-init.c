/* ct-init: turn a pack and its config into the plan of a run. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "plan/github_workflow.h"
#include "plan/replan.h"
#include "report/github.h"
#include "run/keeper.h"
#include "run/plan.h"
#include "run/rundir.h"

static char *scratch;
static const char *config_name, *config_path;

static void
tell_github(enum exit_code code, const char *cause)
{
	bool is_in_config = config_name && starts_with(cause, strf("%s: ", config_name));
	const char *rest = is_in_config ? cause + strlen(config_name) + strlen(": ") : "";

	(void)code;
	github_tell_error("ct-init: nothing was tested", cause, is_in_config ? config_path : NULL,
	                  starts_with(rest, "line ") ? strtol(rest + strlen("line "), NULL, 10) : 0);
}

static struct planned
make_plan(const struct run_options *options, const struct pack *pack)
{
	config_name = options->config ? options->config : CONFIG_FILE;
	config_path = path_absolute(options->config ? options->config : strf("%s/" CONFIG_FILE, pack->dir));
	return planner_make(options, pack);
}

static void
remove_scratch(void)
{
	file_remove(scratch);
}

/* For a clone that must leave no trace. */
static const char *
scratch_folder(void)
{
	scratch = strf("%s/ct-init.XXXXXX", environment("TMPDIR") ? environment("TMPDIR") : "/tmp");
	if (!mkdtemp(scratch))
		die(EXIT_TOOL, "cannot make the folder %s:", scratch);
	atexit(remove_scratch);
	return strf("%s/source", path_absolute(scratch));
}

static void
print_warnings(const json *made)
{
	JSON_EACH (warning, json_get(made, "warnings"))
		warn("warning: %s", json_as_string(warning));
}

static void
show_workflows(json *made)
{
	const struct plan *planned = plan_from_json(made);
	bool executes = planned->levels & (LEVEL_BIT(LEVEL_EXECUTION) | LEVEL_BIT(LEVEL_EXECUTION_LIGHT));

	say("%s", planned->workflows->name ? "" : "\nthe pack has no workflows");
	WORKFLOW_EACH (workflow, planned) {
		const char *skip =
		    workflow->selected && !executes ? "no level runs workflows" : workflow->skip_reason;
		const char *broken = json_string(workflow->expect, "broken");
		const char *note = skip              ? skip
		                   : workflow->error ? "it cannot be read"
		                   : broken          ? strf("marked as broken: %s", broken)
		                                     : NULL;
		say("%-4s %s%s%s", skip ? "skip" : "run", workflow->file, note ? ": " : "", note ? note : "");
	}
	JSON_EACH (entry, json_get(made, "left_out"))
		say("omit %s: %s%s%s", json_string(entry, "file"), json_string(entry, "reason"),
		    json_has(entry, "same_as") ? " of " : "", json_string_or(entry, "same_as", ""));
}

static void
show_levels(const struct run_options *options)
{
	const char *clones = options->branch || source_is_remote(options->pack) ? scratch_folder() : NULL;
	struct pack pack = pack_open(options->pack, options->branch, clones);
	json *made = make_plan(options, &pack).plan;

	print_warnings(made);
	JSON_EACH (entry, json_get(made, "levels")) {
		const struct level_info *level = &levels[level_named(json_string(entry, "name"))];
		say("%-16s %s%s", level->name, level->summary,
		    json_flag(entry, "implicit") ? " (implicit)" : "");
	}
	if (options->verbose)
		show_workflows(made);
}

static void
empty_rundir(void)
{
	rundir_claim();
	rundir_retract_reports();
	keeper_stop_all();
	rundir_clear();
	msg_log_to(run_path("session.log"));
}

static void
start_run(const struct run_options *options)
{
	bool reused = is_rundir(rundir()), remote = source_is_remote(options->pack);

	if (!remote && is_folder(options->pack) && path_within(path_absolute(options->pack), rundir()))
		die(EXIT_USAGE, "the run directory %s holds the pack; name another with -d", rundir_name);
	/* Before anything can fail, so that an old pass does not outlive a broken config. */
	if (reused)
		empty_rundir();
	struct pack pack =
	    pack_open(options->pack, options->branch,
	              remote || options->branch ? strf("%s/source", rundir_workspace()) : NULL);
	struct planned planned = make_plan(options, &pack);
	if (!reused)
		empty_rundir();
	planner_publish(&planned);
	print_warnings(planned.plan);
	if (plan_nothing_to_run())
		warn("warning: %s", plan_nothing_to_run());
}

static void
plan_again(const struct run_options *options)
{
	if (!same(path_absolute(options->pack), plan()->pack.dir))
		die(EXIT_USAGE, "--keep needs the folder that %s was planned for, %s", rundir_name,
		    plan()->pack.dir);
	rundir_claim();
	rundir_retract_reports();
	struct pack pack = pack_open(options->pack, NULL, NULL);
	struct planned planned = make_plan(options, &pack);
	replan_withdraw(&planned);
	planner_publish(&planned);
	print_warnings(planned.plan);
}

int
main(int argc, char **argv)
{
	msg_on_death(tell_github);
	struct run_options options = run_options_parse(
	    "ct-init", "Plan a run: check the pack's config, and choose levels and workflows.", argc, argv);

	if (options.github)
		github_workflow_print(&options);
	else if (options.dry_run)
		show_levels(&options);
	else if (options.keep)
		plan_again(&options);
	else
		start_run(&options);
	return EXIT_PASSED;
}
