/* ct-install: ComfyUI, a Python environment and the pack, ready to be served. */
#include "base/clock.h"
#include "base/file.h"
#include "base/sys.h"
#include "base/text.h"
#include "base/wake.h"
#include "install/assets.h"
#include "install/cache.h"
#include "install/facts.h"
#include "install/frontend.h"
#include "install/models.h"
#include "install/node_map.h"
#include "install/own_tools.h"
#include "install/update.h"
#include "judge/package_changes.h"
#include "run/installed_code.h"
#include "run/keeper.h"
#include "run/lines.h"
#include "run/old_side.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "run/server_flags.h"
#include "run/step.h"
#include "run/tree_place.h"
#include "server/http.h"

#define ATTACH_SECONDS 60

static bool clear_cache, update;

static const struct cli_option options[] = {
    RUNDIR_OPTION,
    {0, "clear-cache", NULL, "remove all that is cached and not in use, and install nothing",
     .flag = &clear_cache},
    {0, "update", NULL, "only bring the installed copies of these files of the pack up to date",
     .flag = &update},
    {0},
};

static const struct cli cli = {
    .name = "ct-install",
    .operands = "[FILE...]",
    .max_operands = CLI_ANY,
    .summary = "Install ComfyUI, a Python environment and the pack, as the plan says.",
    .options = options,
};

static struct installation
attach(void)
{
	const char *url = plan()->server_url;
	struct reply reply = http_get(url, "/system_stats", clock_now() + ATTACH_SECONDS);

	if (reply.outcome != HTTP_ANSWERED)
		die(EXIT_TOOL, "cannot reach %s: %s; start ComfyUI there, or mend --server-url", url,
		    http_describe(&reply));
	const char *answer = http_describe(&reply);
	const json *stats = http_json(reply);
	if (!json_is_object(json_get(stats, "system")))
		die(EXIT_TOOL, "%s/system_stats is not answered as ComfyUI would (%s); mend --server-url",
		    url, answer);
	return facts_of_attached_server(json_get(stats, "system"));
}

/* The lock is ours until we exit. After that, the record tells whose run directory to ask. */
static void
claim_workspace(void)
{
	struct cache_entry workspace = cache_open(rundir_workspace());

	cache_publish(&workspace, json_new_with("rundir", rundir()));
	if (!tree_place_make(rundir_workspace()))
		warn("ComfyUI's path has a dot, which breaks the imports of some packs, and no temporary "
		     "folder can take it; set CT_CACHE to a path without one");
}

static void
admit_what_was_skipped(struct step *step, const struct packs *packs)
{
	LIST_EACH (folder, packs->folders)
		for (const char *const *file = WORDS("requirements.txt", "install.py"); *file; file++)
			if (file_size(strf("%s/%s", folder, *file)))
				finding_add(step->findings, SEVERITY_WARNING, "not-installed",
				            "%s/%s was not tried, since --python installs nothing",
				            path_base(folder), *file);
}

/* The facts are saved on the way, for a step that fails. */
static struct installation
install(struct step *step)
{
	const char *existing = plan()->python_existing;

	wake_on_stop_signals();
	sys_adopt_orphans();
	keeper_stop_all();
	claim_workspace();
	protection_clear();
	file_remove(server_database_folder());
	file_remove(lines_folder());
	file_remove(old_side_folder());
	struct comfyui comfyui = comfyui_lay_out(tree_place_path("ComfyUI"));
	installed_code_note(NULL);
	struct packs packs = packs_place(strf("%s/custom_nodes", comfyui.folder));
	struct installation facts = facts_of_tree(&comfyui, &packs);
	installation_save(step->facts, &facts);
	if (existing) {
		facts_of_existing_python(&facts, existing, &packs);
		admit_what_was_skipped(step, &packs);
	} else {
		struct runenv env = runenv_prepare(&comfyui, &packs);
		facts_of_runenv(&facts, &env, &packs);
		judge_package_changes(env.package_changes, plan()->pack.name, step->findings);
		facts.node_map = node_map_install(comfyui.folder, facts.python);
	}
	own_tools_install(&facts);
	installation_save(step->facts, &facts);
	frontend_install(&facts);
	assets_copy_inputs(comfyui.folder);
	struct protection protection = models_link(comfyui.folder);
	protection.venv = !existing;
	facts.models_protection = protection_save(&protection);
	cache_tidy();
	wake_die_if_stopped();
	return facts;
}

static void
withdraw(enum exit_code code, const char *cause)
{
	(void)code;
	(void)cause;
	step_retract(LEVEL_INSTALL);
}

static void
update_or_withdraw(const struct list *files)
{
	const struct installation *facts = installation_need();

	LIST_EACH (file, *files)
		if (*file == '/' || path_climbs(file))
			die(EXIT_USAGE, "%s is not a path within the pack", file);
	if (!facts->pack_dir)
		return;
	msg_on_death(withdraw);
	installed_code_note(files);
	const char *obstacle = update_files(facts, files);
	if (obstacle) {
		say("%s, so the pack must be installed again", obstacle);
		step_retract(LEVEL_INSTALL);
	}
}

int
main(int argc, char **argv)
{
	struct list files = cli_parse(&cli, argc, argv);

	if (files.count && !update)
		die(EXIT_USAGE, "files are only for --update; the pack is named to ct-init");
	if (clear_cache) {
		cache_clear();
		return EXIT_PASSED;
	}
	plan();
	rundir_claim();
	if (update) {
		update_or_withdraw(&files);
		return EXIT_PASSED;
	}
	struct step *step = step_begin(LEVEL_INSTALL);
	struct installation facts = plan_is_attached() ? attach() : install(step);
	installation_save(step->facts, &facts);
	say("%s", facts_summary(&facts));
	return step_finish();
}
