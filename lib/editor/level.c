#include "editor/level.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/terminal.h"
#include "base/text.h"
#include "editor/checks.h"
#include "editor/fault.h"
#include "editor/scenes.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "server/guard.h"
#include "server/server.h"

#define NO_SCRIPTS "the pack has no scripts"

struct level_run {
	struct checks checks;
	json *facts;
	json *nodes;      /* that the server has of the pack */
	json *core_nodes; /* as a page without the pack saves them */
};

static void
note_unchecked(const struct level_run *run, const char *what)
{
	if (!json_includes(json_get(run->facts, "unchecked"), what))
		json_add_string(json_get(run->facts, "unchecked"), what);
}

static void
check_scene(json *scene, void *context)
{
	struct level_run *run = context;

	checks_of_scene(&run->checks, scene, run->nodes);
}

static struct list
in_this_shard(const json *types)
{
	struct list ours = {0};

	for (size_t i = 0; i < json_count(types); i++)
		if (plan_shard_has(i))
			list_add(&ours, json_as_string(json_at(types, i)));
	return ours;
}

static void
check_renderer(struct level_run *run, bool uses_vue)
{
	struct checks *checks = &run->checks;
	double started = clock_now();

	checks->tab.uses_vue = uses_vue;
	checks->lost_pages = 0;
	json *page = tab_inspect(&checks->tab, run->nodes);
	if (!checks_take(checks, page))
		return;
	if (uses_vue != json_flag(page, "is_vue")) {
		note_unchecked(run, uses_vue ? "Nodes 2.0, which this frontend lacks or the pack turns off"
		                             : "the canvas renderer, which the pack turns off");
		return;
	}
	struct list types = in_this_shard(json_get(page, "types")),
	            unknown = json_strings(json_get(page, "unknown"));
	if (unknown.count && !uses_vue)
		note_unchecked(run,
		               strf("%s in the editor, which does not list them", list_abridge(&unknown)));
	checks_of_nodes(checks, &types);
	trace("%s: %zu nodes after %.1f s", tab_renderer(&checks->tab), types.count, clock_now() - started);
	scenes_each(check_scene, run);
	checks_of_core_nodes(checks, run->core_nodes);
	checks_take(checks, tab_ask(&checks->tab, "missingFiles", json_new_object()));
}

static int
finish(struct lint *lint, const struct level_run *run)
{
	size_t repeats = faults_report(lint, run->checks.tab.served, run->checks.faults);

	if (run->checks.unchecked.count)
		note_unchecked(
		    run, strf("%s in the editor: the page was lost", list_abridge(&run->checks.unchecked)));
	guard_note_attempts(run->facts, "the pack's routes");
	step_apply_waivers();
	if (repeats && !findings_sum_up(lint->step->findings))
		return step_fail_with_findings(
		    strf("the javascript level has reported %s", repeats > 1 ? "its errors" : "its error"));
	return step_finish();
}

int
editor_level_run(void)
{
	const json *registration = step_need(LEVEL_REGISTRATION);
	const char *skip = plan_skips_made_up_cases();

	file_remove(run_path("editor"));
	if (skip || !json_count(json_get(registration, "script_folders"))) {
		step_begin(LEVEL_EDITOR);
		return step_skip(skip ? skip : NO_SCRIPTS);
	}
	struct lint lint = lint_begin(LEVEL_EDITOR);
	struct served served = served_scripts(server_revive(), &lint.files);
	if (!json_count(served.scripts))
		return step_skip(NO_SCRIPTS);
	struct tab without_pack = {&served, .without_pack = true};
	struct level_run run = {
	    .checks = {.tab = {.served = &served}, .faults = json_new_array()},
	    .facts = lint.step->facts,
	    .nodes = json_get(registration, "nodes"),
	    .core_nodes = json_get(tab_ask(&without_pack, "saveCoreNodes", json_new_object()), "core_nodes"),
	};
	run.checks.pictures = json_set(run.facts, "pictures", json_new_object());
	json_set(run.facts, "unchecked", json_new_array());
	json_set_number(run.facts, "core_nodes", (double)json_count(run.core_nodes));
	check_renderer(&run, false);
	check_renderer(&run, true);
	checks_without_pack(&run.checks);
	terminal_clear_progress();
	return finish(&lint, &run);
}
