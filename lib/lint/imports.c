#include "lint/imports.h"

#include <string.h>

#include "base/text.h"
#include "lint/scan.h"
#include "run/plan.h"

#define SEPARATORS " \t\r\n,()\\"

struct graph {
	const json *facts;
	json *imported;
	struct list queue;
	bool has_loader;
};

static const json *
facts_named(const json *facts, const char *file, const char *name)
{
	return json_get(json_get(facts, file), name);
}

bool
fact_exists(const json *facts, const char *file, const char *name)
{
	return facts_named(facts, file, name) != NULL;
}

bool
fact_covers(const json *facts, const char *file, const char *name, double offset)
{
	JSON_EACH (fact, facts_named(facts, file, name))
		if (offset >= json_number(fact, "start") && offset < json_number(fact, "end"))
			return true;
	return false;
}

/* "a/" for "a/b.py" and for "a/b/"; "" at the top. */
static const char *
folder_of(const char *path)
{
	size_t length = strlen(path) - ends_with(path, "/");

	while (length && path[length - 1] != '/')
		length--;
	return copy_bytes(path, length);
}

/* With the packages around it. */
static void
reach_file(struct graph *graph, const char *file)
{
	if (!json_has(graph->facts, file) || json_has(graph->imported, file))
		return;
	json_set_flag(graph->imported, file, true);
	list_add(&graph->queue, file);
	for (const char *folder = folder_of(file); *folder; folder = folder_of(folder))
		reach_file(graph, strf("%s__init__.py", folder));
}

static void
reach_path(struct graph *graph, const char *path)
{
	reach_file(graph, strf("%s.py", path));
	reach_file(graph, strf("%s/__init__.py", path));
}

/* Packs put any of their folders on sys.path, but "import json" seldom means a package's own json.py. */
static void
reach_absolute(struct graph *graph, const char *importer, const char *path)
{
	const char *own = strf("%s/", plan()->pack.name), *within = strstr(path, own);
	const char *as_package = strf("/%s/__init__.py", path), *as_module = strf("/%s.py", path);

	reach_path(graph, within ? within + strlen(own) : path);
	reach_path(graph, strf("%s%s", folder_of(importer), path));
	JSON_EACH_KEY (file, facts, graph->facts)
		if (ends_with(file, as_package) || same(file, as_package + 1) ||
		    ((ends_with(file, as_module) || same(file, as_module + 1)) &&
		     (strchr(path, '/') || !json_has(graph->facts, strf("%s__init__.py", folder_of(file))))))
			reach_file(graph, file);
}

/* Returns the module's path in the pack, supposing that it is there. */
static const char *
reach_module(struct graph *graph, const char *importer, const char *module)
{
	struct list parts = text_split(module, ".");
	const char *path = list_join(&parts, "/"), *folder = importer;

	if (*module != '.') {
		reach_absolute(graph, importer, path);
		return path;
	}
	for (; *module == '.'; module++)
		folder = folder_of(folder);
	path = strf("%s%s", folder, path);
	reach_path(graph, path);
	return path;
}

static void
follow_statement(struct graph *graph, const char *importer, const char *statement)
{
	struct list words = text_split(statement, SEPARATORS);
	bool from = starts_with(statement, "from");

	for (size_t i = 1; i < words.count; i++) {
		const char *word = words.items[i], *parent = words.items[1];
		if (same(word, "as"))
			i++;
		else if (!from || i == 1)
			reach_module(graph, importer, word);
		else if (!same(word, "import"))
			reach_module(graph, importer,
			             strf("%s%s%s", parent, ends_with(parent, ".") ? "" : ".", word));
	}
}

/* ".nodes." or ".nodes.{}" stands for every module in nodes/. */
static void
follow_computed(struct graph *graph, const char *importer, const char *name)
{
	const char *start = copy_bytes(name, strcspn(name, "{%")),
	           *path = reach_module(graph, importer, start);
	const char *folder = !*path || ends_with(path, "/") ? path : strf("%s/", path);

	if (!ends_with(start, "."))
		return;
	JSON_EACH_KEY (file, facts, graph->facts)
		if (same(folder_of(file), folder))
			reach_file(graph, file);
}

static bool
runs_on_import(const struct graph *graph, const char *file, const json *fact)
{
	return !fact_covers(graph->facts, file, "script", json_number(fact, "start"));
}

static void
follow_file(struct graph *graph, const char *file)
{
	JSON_EACH (fact, facts_named(graph->facts, file, "import")) {
		if (!runs_on_import(graph, file, fact))
			continue;
		if (same(json_string(fact, "variant"), "computed"))
			follow_computed(graph, file, match_capture(fact, "NAME"));
		else
			follow_statement(graph, file, match_capture(fact, "STATEMENT"));
	}
	JSON_EACH (fact, facts_named(graph->facts, file, "loader"))
		graph->has_loader |= runs_on_import(graph, file, fact);
}

json *
imports_follow(const json *facts)
{
	struct graph graph = {.facts = facts, .imported = json_new_object()};
	size_t done = 0;

	reach_file(&graph, "__init__.py");
	reach_file(&graph, "prestartup_script.py");
	reach_file(&graph, "install.py");
	while (done < graph.queue.count)
		follow_file(&graph, graph.queue.items[done++]);
	JSON_EACH_KEY (file, its_facts, facts)
		if (graph.has_loader && fact_exists(facts, file, "entry"))
			reach_file(&graph, file);
	while (done < graph.queue.count)
		follow_file(&graph, graph.queue.items[done++]);
	return graph.imported;
}
