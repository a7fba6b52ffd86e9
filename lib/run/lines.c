#include "run/lines.h"

#include "base/file.h"
#include "run/rundir.h"

char *
lines_folder(void)
{
	return tree_place_path("lines");
}

char *
lines_journal(void)
{
	return tree_place_path("lines/reached.ndjson");
}

void
lines_add_setting(struct list *env, const struct installation *install)
{
	if (!install->line_tracer)
		return;
	json *setting = json_new_with("coverage", install->line_tracer);
	json_set_string(setting, "pack", install->pack_dir);
	json_set_string(setting, "journal", lines_journal());
	folder_make(lines_folder());
	list_add(env, strf("CT_LINES=%s", json_text(setting)));
}

struct line_count
lines_count(const json *lines)
{
	struct line_count count = {0};

	JSON_EACH_KEY (path, file, json_get(lines, "files")) {
		count.ran += json_count(json_get(file, "ran"));
		count.total += json_count(json_get(file, "statements"));
	}
	return count;
}

size_t
lines_percent(struct line_count count)
{
	return count.total ? 100 * count.ran / count.total : 0;
}

void
lines_unite(json *lines, const json *more)
{
	json *unimported = json_new_array();

	json_unite(lines, more);
	JSON_EACH (path, json_get(lines, "unimported"))
		if (json_as_string(path) && !json_has(json_get(lines, "files"), json_as_string(path)))
			json_add(unimported, json_share(path));
	if (json_is_object(more))
		json_set(lines, "unimported", unimported);
}
