#include "plan/selections.h"

#include "base/text.h"

static struct list
listed_files(const struct request *request, const struct selection *selection, struct catalog *catalog)
{
	struct list files = {0};

	LIST_EACH (name, selection->listed) {
		struct list found = catalog_match(catalog, name, true);
		if (!found.count)
			found = catalog_match_others(catalog, name);
		if (!found.count)
			die(EXIT_USAGE, "%s: %s lists \"%s\", which is not in the pack; %s",
			    request->config_name, selection->key, name, catalog_suggest(catalog, name));
		list_extend(&files, found.items);
	}
	return files;
}

static struct list
excluded_files(const struct request *request, const struct selection *selection, struct catalog *catalog,
               struct list *warnings)
{
	struct list files = {0};

	LIST_EACH (name, selection->excluded) {
		struct list mains = catalog_match(catalog, name, false),
		            others = catalog_match_others(catalog, name);
		list_extend(&files, mains.items);
		list_extend(&files, others.items);
		if (!mains.count && !others.count)
			list_add(warnings, strf("%s: %s excludes \"%s\", which is not in the pack; correct "
			                        "or remove the name",
			                        request->config_name, selection->key, name));
	}
	return files;
}

struct selections
selections_resolve(const struct request *request, struct catalog *catalog, struct list *warnings)
{
	const struct config *config = request->config;
	struct selections files = {.all = {config->cpu, config->cuda, config->rocm}};
	struct selection *cpu = &files.all[0], *cuda = &files.all[1];
	bool has_key = false;

	for (size_t i = 0; i < COUNT(files.all); i++) {
		files.all[i].listed = listed_files(request, &files.all[i], catalog);
		has_key |= files.all[i].key != NULL;
	}
	catalog_name_others(catalog);
	for (size_t i = 0; i < COUNT(files.all); i++)
		files.all[i].excluded = excluded_files(request, &files.all[i], catalog, warnings);
	files.excluded = excluded_files(
	    request, &(struct selection){.key = "[test.workflows]", .excluded = config->excluded}, catalog,
	    warnings);
	files.own = !has_key ? (struct selection){.all = true} : request->cuda ? *cuda : *cpu;
	if (!request->cuda && request->tries_cuda)
		files.borrowed = *cuda;
	return files;
}

bool
selection_has(const struct selection *selection, const char *file)
{
	return !list_has(&selection->excluded, file) &&
	       (selection->all || list_has(&selection->listed, file));
}

bool
selections_exclude(const struct selections *selections, const char *file)
{
	bool names_any = false, is_named = false;

	for (size_t i = 0; i < COUNT(selections->all); i++) {
		names_any |= selections->all[i].all || selections->all[i].listed.count;
		is_named |= selection_has(&selections->all[i], file);
	}
	return list_has(&selections->excluded, file) || list_has(&selections->own.excluded, file) ||
	       (names_any && !is_named);
}

bool
selections_list(const struct selections *selections, const char *file)
{
	for (size_t i = 0; i < COUNT(selections->all); i++)
		if (list_has(&selections->all[i].listed, file))
			return true;
	return false;
}

unsigned
selections_lanes(const struct selections *selections, const char *file)
{
	unsigned lanes = 1U << COUNT(selections->all);

	for (size_t i = 0; i < COUNT(selections->all); i++)
		lanes |= (unsigned)selection_has(&selections->all[i], file) << i;
	return list_has(&selections->excluded, file) ? 0 : lanes;
}

bool
selections_are_lists(const struct selections *selections)
{
	size_t listed = 0;

	for (size_t i = 0; i < COUNT(selections->all); i++) {
		if (selections->all[i].all)
			return false;
		listed += selections->all[i].listed.count;
	}
	return listed > 0;
}
