#include "plan/choice.h"

#include "base/file.h"
#include "base/text.h"
#include "plan/catalog.h"
#include "run/plan.h"

/* The same selection, with the files in place of the names that stand for them. */
static struct selection
resolve(const struct request *request, const struct selection *selection, struct catalog *catalog,
        struct list *warnings)
{
	struct selection files = {.key = selection->key, .all = selection->all};

	LIST_EACH (name, selection->listed) {
		struct list found = catalog_match(catalog, name, true);
		if (!found.count)
			die(EXIT_USAGE, "%s: %s lists \"%s\", which is not in the pack; %s",
			    request->config_name, selection->key, name, catalog_suggest(catalog, name));
		list_extend(&files.listed, found.items);
	}
	LIST_EACH (name, selection->excluded) {
		struct list found = catalog_match(catalog, name, false);
		if (found.count)
			list_extend(&files.excluded, found.items);
		else
			list_add(warnings, strf("%s: %s excludes \"%s\", which is not in the pack; correct "
			                        "or remove the name",
			                        request->config_name, selection->key, name));
	}
	return files;
}

struct selections {
	struct selection own;      /* the lane's */
	struct selection all[3];   /* of each accelerator */
	struct selection borrowed; /* the CUDA lane's, where a CPU lane tries them on stand-ins */
};

/* Every list is checked on every lane, so that a config is right or wrong wherever it is read. */
static struct selections
lane_selections(const struct request *request, struct catalog *catalog, struct list *warnings)
{
	const struct config *config = request->config;
	struct selection cpu = resolve(request, &config->cpu, catalog, warnings);
	struct selection cuda = resolve(request, &config->cuda, catalog, warnings);
	struct selection rocm = resolve(request, &config->rocm, catalog, warnings);

	if (!cpu.key && !cuda.key && !rocm.key)
		return (struct selections){.own.all = true};
	if (request->cuda)
		return (struct selections){.own = cuda, .all = {cpu, cuda, rocm}};
	return (struct selections){
	    cpu, {cpu, cuda, rocm}, request->tries_cuda ? cuda : (struct selection){0}};
}

static bool
has(const struct selection *selection, const char *file)
{
	return !list_has(&selection->excluded, file) &&
	       (selection->all || list_has(&selection->listed, file));
}

/* One that is for another accelerator is still validated, and so are all where no list names any. */
static bool
is_excluded(const struct selections *selections, const char *file)
{
	bool names_any = false, is_named = false;

	for (size_t i = 0; i < COUNT(selections->all); i++) {
		names_any |= selections->all[i].all || selections->all[i].listed.count;
		is_named |= has(&selections->all[i], file);
	}
	return list_has(&selections->own.excluded, file) || (names_any && !is_named);
}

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

/* A config that says where each of its workflows lies is not given others by a search. */
static struct catalog
catalog_for(const struct request *request)
{
	const struct selection *selections[] = {&request->config->cpu, &request->config->cuda,
	                                        &request->config->rocm};
	struct catalog usual = catalog_of_usual_places(request->pack);
	size_t listed = 0;

	for (size_t i = 0; i < COUNT(selections); i++) {
		if (selections[i]->all)
			return catalog_discover(request->pack);
		LIST_EACH (name, selections[i]->listed)
			if (!catalog_find(&usual, name).count)
				return catalog_discover(request->pack);
		listed += selections[i]->listed.count;
	}
	return listed ? usual : catalog_discover(request->pack);
}

struct choice
choice_make(const struct request *request, struct list *warnings)
{
	struct catalog catalog = catalog_for(request);
	struct selections configured = lane_selections(request, &catalog, warnings);
	struct selection selection = configured.own;
	struct choice choice = {0};

	if (request->only.count)
		selection = (struct selection){.key = "-W", .listed = named_files(request, &catalog)};
	else
		choice.opt_out = opt_out(request, &configured);
	list_sort(&catalog.files);
	choice.workflows = allocate((catalog.files.count + 1) * sizeof(*choice.workflows));
	LIST_EACH (file, catalog.files) {
		struct workflow *workflow = &choice.workflows[choice.count++];
		workflow->name = catalog_name(&catalog, file);
		workflow->path = file;
		workflow->selected_by = has(&configured.own, file) ? configured.own.key : NULL;
		workflow->is_for_cuda = !has(&configured.own, file) && has(&configured.borrowed, file);
		workflow->skip_reason = choice.opt_out;
		if (!choice.opt_out && (request->only.count || !workflow->is_for_cuda))
			workflow->skip_reason = skip_reason(&selection, file);
		workflow->is_excluded = workflow->skip_reason && is_excluded(&configured, file);
		load(request, workflow, warnings);
		workflow->in_view = !workflow->skip_reason || !request->only.count;
	}
	if (request->shard.count)
		deal(&choice, request->shard);
	return choice;
}
