#include "plan/choice.h"

#include "base/file.h"
#include "base/text.h"
#include "plan/duplicates.h"
#include "plan/expectation.h"
#include "plan/selections.h"
#include "run/plan.h"

static const char *
opt_out(const struct request *request, const struct selections *selections)
{
	const struct selection *selection = &selections->own, *borrowed = &selections->borrowed;
	const struct lane_config *lane = &request->config->lanes[request->lane];

	if (lane->skip_workflow)
		return strf("[%s] sets skip_workflow", lane->table);
	if (selection->all || selection->listed.count || borrowed->all || borrowed->listed.count)
		return NULL;
	if (selection->key)
		return strf("%s lists no workflow", selection->key);
	return strf("[test.workflows] has lists only for accelerators other than %s",
	            request->cuda ? "cuda" : "cpu");
}

static struct list
named_files(const struct request *request, struct catalog *catalog)
{
	struct list files = {0};

	LIST_EACH (name, request->only) {
		struct list found = catalog_match(catalog, name, true);
		/* The shell completes a path from the current folder, which need not be the pack. */
		const char *completed = path_within(path_absolute(name), request->pack);
		if (!found.count && completed)
			found = catalog_match(catalog, completed, true);
		if (!found.count)
			found = catalog_match_others(catalog, completed ? completed : name);
		if (!found.count)
			die(EXIT_USAGE, "-W: the pack has no workflow \"%s\"; %s", name,
			    catalog_suggest(catalog, name));
		list_extend(&files, found.items);
	}
	return files;
}

static const char *
skip_reason(const struct selection *selection, const char *file)
{
	if (list_has(&selection->excluded, file))
		return strf("excluded by %s", selection->key);
	if (!selection->all && !list_has(&selection->listed, file))
		return strf("not named by %s", selection->key);
	return NULL;
}

static void
load(const struct request *request, struct workflow *workflow, struct list *warnings)
{
	workflow->file = workflow_load(strf("%s/%s", request->pack, workflow->path));
	if (workflow->skip_reason)
		return;
	if (workflow->file.past_limit)
		die(EXIT_USAGE, "%s: %s", workflow->path, workflow->file.error);
	if (workflow->file.format == WORKFLOW_OTHER) {
		workflow->skip_reason = "not a workflow";
		list_add(warnings,
		         strf("%s is not a workflow, and is skipped; export it from ComfyUI, or exclude it",
		              workflow->path));
	}
}

/* Dealt in order of path, those that run apart from those that do not, so that the shares of work are even.
 */
static void
deal(struct choice *choice, struct shard shard)
{
	long dealt[2] = {0};

	for (struct workflow *workflow = choice->workflows; workflow < choice->workflows + choice->count;
	     workflow++) {
		workflow->shard = dealt[!workflow->skip_reason]++ % shard.count + 1;
		if (workflow->shard == shard.index)
			continue;
		workflow->in_view = false;
		if (!workflow->skip_reason)
			workflow->skip_reason =
			    strf(IN_ANOTHER_SHARD "%ld/%ld", workflow->shard, shard.count);
	}
	if (dealt[true] && dealt[true] < shard.index)
		choice->opt_out = "the other shards have all the workflows";
}

/* A config that says where each of its workflows lies keeps their names, whatever else a search finds. */
static bool
gives_every_path(const struct request *request, struct catalog *usual)
{
	const struct selection *selections[] = {&request->config->cpu, &request->config->cuda,
	                                        &request->config->rocm};
	size_t listed = 0;

	for (size_t i = 0; i < COUNT(selections); i++) {
		if (selections[i]->all)
			return false;
		LIST_EACH (name, selections[i]->listed)
			if (!catalog_find(usual, name).count)
				return false;
		listed += selections[i]->listed.count;
	}
	return listed > 0;
}

static struct catalog
catalog_for(const struct request *request)
{
	struct catalog catalog = catalog_of_usual_places(request->pack);
	/* A path that is looked up joins the catalog. */
	struct catalog scratch = catalog_of_usual_places(request->pack);

	catalog_search(&catalog, request->project, !gives_every_path(request, &scratch));
	return catalog;
}

struct chooser {
	const struct request *request;
	struct catalog catalog;
	struct selections configured;
	struct selection selection; /* the lane's, or that of -W */
	struct choice choice;
};

/* "all" vouches for the main ones. It does not make a picture in the README fail for want of a model. */
static void
add(struct chooser *chooser, const char *file, bool is_main)
{
	const struct selections *configured = &chooser->configured;
	struct choice *choice = &chooser->choice;
	struct workflow *workflow = &choice->workflows[choice->count++];
	bool has_only = chooser->request->only.count, is_own = selection_has(&configured->own, file);

	workflow->name = catalog_name(&chooser->catalog, file);
	workflow->path = file;
	workflow->lanes = selections_lanes(configured, file);
	workflow->is_named = selections_list(configured, file) || list_has(&chooser->selection.listed, file);
	workflow->selected_by =
	    is_own && (is_main || selections_list(configured, file)) ? configured->own.key : NULL;
	workflow->is_for_cuda = !is_own && selection_has(&configured->borrowed, file);
	workflow->skip_reason = choice->opt_out;
	if (!choice->opt_out && (has_only || !workflow->is_for_cuda))
		workflow->skip_reason = skip_reason(&chooser->selection, file);
	if (!workflow->lanes && !has_only)
		workflow->skip_reason = "excluded by [test.workflows] exclude";
	workflow->is_excluded = workflow->skip_reason && selections_exclude(configured, file);
	workflow->in_view = !workflow->skip_reason || (!has_only && workflow->lanes);
}

static bool
has_table(const json *tables, const char *name, const char *file)
{
	return json_has(tables, name) || json_has(tables, strf("%s.json", name)) || json_has(tables, file);
}

/* NULL for one that joins the plan. */
static const char *
why_left_out(const struct chooser *chooser, const char *file)
{
	const struct request *request = chooser->request;
	const char *name = catalog_name(&chooser->catalog, file);

	if (selections_list(&chooser->configured, file) || list_has(&chooser->selection.listed, file) ||
	    has_table(request->config->expectations, name, file) ||
	    has_table(request->config->lint_workflows, name, file) ||
	    is_folder(expectations_references(request->pack, name)))
		return NULL;
	return json_string_or(chooser->catalog.left_out, file,
	                      selections_are_lists(&chooser->configured) ? "in no list of the config" : NULL);
}

struct choice
choice_make(const struct request *request, struct list *warnings)
{
	struct chooser chooser = {request, catalog_for(request), .choice.left_out = json_new_array()};
	struct catalog *catalog = &chooser.catalog;
	struct choice *choice = &chooser.choice;
	json *mains = json_new_object(), *added = json_new_object();

	chooser.configured = selections_resolve(request, catalog, warnings);
	chooser.selection = chooser.configured.own;
	LIST_EACH (file, catalog->files)
		json_set_flag(mains, file, true);
	if (request->only.count)
		chooser.selection = (struct selection){.key = "-W", .listed = named_files(request, catalog)};
	else
		choice->opt_out = opt_out(request, &chooser.configured);
	list_sort(&catalog->files);
	choice->workflows =
	    allocate((catalog->files.count + catalog->others.count + 1) * sizeof(struct workflow));
	LIST_EACH (file, catalog->files) {
		json_set_flag(added, file, true);
		add(&chooser, file, json_has(mains, file) || !list_has(&catalog->others, file));
	}
	LIST_EACH (file, catalog->others) {
		const char *reason = why_left_out(&chooser, file);
		if (json_has(added, file))
			continue;
		if (reason)
			json_set_string(json_add(choice->left_out, json_new_with("file", file)), "reason",
			                reason);
		else
			add(&chooser, file, false);
	}
	for (size_t i = 0; i < choice->count; i++)
		load(request, &choice->workflows[i], warnings);
	choice->count = duplicates_leave_out(request, choice->workflows, choice->count, choice->left_out);
	if (request->shard.count)
		deal(choice, request->shard);
	return *choice;
}
