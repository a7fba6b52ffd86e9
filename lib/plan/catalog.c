#include "plan/catalog.h"

#include <fnmatch.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <wchar.h>
#include <wctype.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

#include "base/file.h"
#include "base/text.h"
#include "graph/workflow_file.h"
#include "plan/examples.h"
#include "plan/pattern.h"
#include "plan/search.h"
#include "run/rundir.h"

/* Leaves room for a suffix within a file system's 255. */
#define MAX_NAME_BYTES 200

static const char *const folders[] = {USUAL_FOLDERS};
/* A workflow's log and screenshots are named by its name and one of these. */
static const char *const suffixes[] = {"", "_console", "_executed"};

static bool
has_extension(const char *path, const char *extension)
{
	return strlen(path) > strlen(extension) &&
	       strcasecmp(path + strlen(path) - strlen(extension), extension) == 0;
}

static char *
without_extension(const char *path)
{
	bool known = has_extension(path, ".json") || has_extension(path, ".png");

	return copy_bytes(path, known ? (size_t)(strrchr(path, '.') - path) : strlen(path));
}

/* A key that is the same for names that differ only in case, in any script. */
static char *
case_key(const char *name)
{
	static locale_t utf8;
	struct buf key = {0};

	if (!utf8)
		utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
	if (!utf8)
		utf8 = newlocale(LC_CTYPE_MASK, "UTF-8", (locale_t)0);
	locale_t previous = uselocale(utf8);
	while (*name) {
		wchar_t character = (unsigned char)*name;
		int length = mbtowc(&character, name, strlen(name));
		buf_printf(&key, "%x ", (unsigned)towlower((wint_t)character));
		name += length > 0 ? length : 1;
	}
	uselocale(previous);
	return key.data;
}

static char *
safe_name(const char *text)
{
	char *name = text_shorten(path_safe_name(text), MAX_NAME_BYTES);

	if (*name == '-')
		*name = '_';
	return name;
}

static bool
try_name(struct catalog *catalog, const char *file, const char *name)
{
	const char *keys[COUNT(suffixes)];

	for (size_t i = 0; i < COUNT(suffixes); i++) {
		keys[i] = case_key(strf("%s%s", name, suffixes[i]));
		if (json_has(catalog->taken, keys[i]))
			return false;
	}
	for (size_t i = 0; i < COUNT(suffixes); i++)
		json_set_flag(catalog->taken, keys[i], true);
	json_set_string(catalog->names, file, name);
	return true;
}

/* By the stem where that is free; failing that by the path, and then with a number. */
static void
name_files(struct catalog *catalog, const struct list *files)
{
	/* a_b keeps its name, and so its references, beside a:b. */
	LIST_EACH (file, *files)
		if (!catalog_name(catalog, file) && same(path_base(file), path_safe_name(path_base(file))))
			try_name(catalog, file, safe_name(without_extension(path_base(file))));
	LIST_EACH (file, *files)
		if (!catalog_name(catalog, file))
			try_name(catalog, file, safe_name(without_extension(path_base(file))));
	LIST_EACH (file, *files)
		for (int attempt = 1; !catalog_name(catalog, file); attempt++) {
			const char *by_path = safe_name(without_extension(file));
			try_name(catalog, file, attempt == 1 ? by_path : strf("%s_%d", by_path, attempt));
		}
}

static bool
is_file(const struct catalog *catalog, const char *file)
{
	const char *path = strf("%s/%s", catalog->pack, file);

	return file_exists(path) && !is_folder(path);
}

static void
scan(struct catalog *catalog, const char *folder, struct list *scanned)
{
	const char *path = path_absolute(strf("%s/%s", catalog->pack, folder));

	/* One folder may be a link to another. */
	if (!is_folder(path) || list_has(scanned, path) || is_rundir(path))
		return;
	list_add(scanned, path);
	struct list names = folder_names(path);
	LIST_EACH (name, names)
		if (*name != '.' && has_extension(name, ".json") && !is_folder(strf("%s/%s", path, name)))
			list_add(&catalog->files, strf("%s/%s", folder, name));
}

struct catalog
catalog_of_usual_places(const char *pack)
{
	struct catalog catalog = {.pack = pack, .names = json_new_object(), .taken = json_new_object()};
	struct list scanned = {0};

	for (size_t i = 0; i < COUNT(folders); i++) {
		scan(&catalog, folders[i], &scanned);
		scan(&catalog, strf("%s/tests", folders[i]), &scanned);
	}
	list_sort(&catalog.files);
	name_files(&catalog, &catalog.files);
	return catalog;
}

/* A broken file counts, so that it is not passed over for others. */
static bool
holds_workflow(const struct catalog *catalog)
{
	LIST_EACH (file, catalog->files) {
		struct workflow_file loaded = workflow_load(strf("%s/%s", catalog->pack, file));
		buf_free(&loaded.text);
		if (loaded.format != WORKFLOW_OTHER)
			return true;
	}
	return false;
}

void
catalog_search(struct catalog *catalog, const char *project, bool promotes)
{
	bool has_usual = holds_workflow(catalog);
	struct examples examples = examples_find(catalog->pack, project, &catalog->files, has_usual);

	promotes &= !has_usual;
	for (enum place place = 0; place < PLACE_COUNT; place++) {
		LIST_EACH (file, examples.at[place])
			list_add(promotes ? &catalog->files : &catalog->others, file);
		promotes &= !examples.at[place].count;
	}
	catalog->left_out = examples.left_out;
	JSON_EACH_KEY (file, reason, catalog->left_out)
		list_add(&catalog->others, file);
	list_sort(&catalog->files);
	name_files(catalog, &catalog->files);
}

void
catalog_name_others(struct catalog *catalog)
{
	name_files(catalog, &catalog->others);
}

/* With plain separators. NULL for a path that is not within the pack. */
static char *
tidy(const char *wanted)
{
	struct list parts = text_split(wanted, "/\\"), kept = {0};

	if (*wanted == '/' || list_has(&parts, ".."))
		return NULL;
	LIST_EACH (part, parts)
		if (!same(part, "."))
			list_add(&kept, part);
	return kept.count ? list_join(&kept, "/") : NULL;
}

/* The file at this path, with or without .json, under the name that the catalog has for it. */
static const char *
file_at(struct catalog *catalog, const char *path)
{
	const char *file = is_file(catalog, path) ? path : strf("%s.json", path);

	if (!is_file(catalog, file))
		return NULL;
	const char *folder = path_absolute(path_parent(strf("%s/%s", catalog->pack, file)));
	LIST_EACH (known, catalog->files)
		if (same(path_base(known), path_base(file)) &&
		    same(path_absolute(path_parent(strf("%s/%s", catalog->pack, known))), folder))
			return known;
	list_add(&catalog->files, file);
	name_files(catalog, &catalog->files);
	return file;
}

static bool
is_named(const char *file, const char *path)
{
	const char *inner = strchr(file, '/') ? strchr(file, '/') + 1 : file;

	for (const char *const *form = WORDS(file, inner, path_base(file)); *form; form++)
		if (starts_with(*form, path) &&
		    (same(*form, path) || !strcasecmp(*form + strlen(path), ".json")))
			return true;
	return false;
}

/* Where a pattern may lead: the folders at the top that it names, and the usual ones. */
static struct list
search_for_pattern(const struct catalog *catalog, const char *pattern)
{
	struct list names = folder_names(catalog->pack), tops = {0};
	const char *first = text_split(pattern, "/").items[0];

	LIST_EACH (name, names)
		if (*name != '.' &&
		    (same(first, name) || (strchr(pattern, '/') && fnmatch(first, name, 0) == 0)))
			list_add(&tops, name);
	for (size_t i = 0; i < COUNT(folders) && (strchr(pattern, '/') || !pattern_has_wildcard(pattern));
	     i++)
		list_add(&tops, folders[i]);
	return search_for_workflows(catalog->pack, &tops);
}

struct list
catalog_match(struct catalog *catalog, const char *wanted, bool searches)
{
	struct list found = catalog_find(catalog, wanted);
	const char *pattern = found.count ? NULL : tidy(wanted);

	if (!pattern)
		return found;
	struct list others = searches ? search_for_pattern(catalog, pattern) : (struct list){0};
	LIST_EACH (file, others)
		if (pattern_covers(pattern, file) && !list_has(&catalog->files, file))
			list_add(&catalog->files, file);
	name_files(catalog, &catalog->files);
	LIST_EACH (file, catalog->files)
		if (pattern_covers(pattern, file))
			list_add(&found, file);
	return found;
}

struct list
catalog_find(struct catalog *catalog, const char *wanted)
{
	struct list found = {0};
	const char *path = tidy(wanted);

	if (!path)
		return found;
	LIST_EACH (file, catalog->files)
		if (is_named(file, path) || same(catalog_name(catalog, file), path))
			list_add(&found, file);
	const char *elsewhere = found.count ? NULL : file_at(catalog, path);
	for (size_t i = 0; !found.count && !elsewhere && i < COUNT(folders); i++) {
		elsewhere = file_at(catalog, strf("%s/%s", folders[i], path));
		if (!elsewhere)
			elsewhere = file_at(catalog, strf("%s/tests/%s", folders[i], path));
	}
	if (elsewhere)
		list_add(&found, elsewhere);
	return found;
}

struct list
catalog_match_others(struct catalog *catalog, const char *wanted)
{
	struct list found = {0}, left_out = {0};
	const char *pattern = tidy(wanted);

	catalog_name_others(catalog);
	LIST_EACH (file, catalog->others)
		if (pattern && (same(catalog_name(catalog, file), pattern) || pattern_covers(pattern, file) ||
		                pattern_covers(pattern, without_extension(file))))
			list_add(json_has(catalog->left_out, file) ? &left_out : &found, file);
	return found.count ? found : left_out;
}

char *
catalog_suggest(const struct catalog *catalog, const char *wanted)
{
	struct list names = {0};

	if (pattern_has_wildcard(wanted))
		return copy_string("no workflow matches it as a pattern; ct-run -n -v lists them");
	JSON_EACH_KEY (file, name, catalog->names)
		list_add(&names, json_as_string(name));
	const char *nearest = text_nearest(without_extension(path_base(wanted)), &names);
	if (nearest)
		return strf("did you mean \"%s\"?", nearest);
	return copy_string("put the file in example_workflows/, or give its path within the pack");
}

const char *
catalog_name(const struct catalog *catalog, const char *file)
{
	return json_string(catalog->names, file);
}
