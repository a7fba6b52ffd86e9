#include "diff/changed_lines.h"

#include <stdlib.h>
#include <string.h>

#include "base/git.h"
#include "base/text.h"

static bool
includes_number(const json *numbers, json *number)
{
	JSON_EACH (each, numbers)
		if (json_object_equal(each, number))
			return true;
	return false;
}

static void
note_line(json *found, const json *file, long line)
{
	json *statement = NULL;

	JSON_EACH (each, json_get(file, "statements"))
		if (json_object_get_int64(each) <= line)
			statement = each;
	if (statement && !includes_number(json_get(file, "ran"), statement) &&
	    !includes_number(found, statement))
		json_add(found, json_share(statement));
}

static void
note_added_lines(json *found, const json *file, const char *diff)
{
	struct list rows = text_split(diff, "\n");
	long line = 0;

	LIST_EACH (row, rows) {
		if (starts_with(row, "@@") && strchr(row, '+'))
			line = strtol(strchr(row, '+'), NULL, 10);
		if (*row != '+' || !line)
			continue;
		const char *code = text_trim(row + 1);
		if (*code && *code != '#')
			note_line(found, file, line);
		line++;
	}
}

json *
changed_lines_not_run(const char *pack, const char *commit, const json *lines)
{
	json *files = json_new_object();
	const char *changed = git_output(
	    pack, WORDS("-c", "core.quotePath=false", "diff", "--name-only", "--relative", commit, "--"));
	const char *added = git_output(pack, WORDS("-c", "core.quotePath=false", "ls-files", "--others"));
	struct list tracked = text_split(text_or(changed, ""), "\n"),
	            untracked = text_split(text_or(added, ""), "\n");

	JSON_EACH_KEY (path, file, json_get(lines, "files")) {
		json *found = json_new_array();
		JSON_EACH (statement, list_has(&untracked, path) ? json_get(file, "statements") : NULL)
			note_line(found, file, json_object_get_int64(statement));
		if (list_has(&tracked, path))
			note_added_lines(
			    found, file,
			    text_or(git_output(pack, WORDS("--literal-pathspecs", "diff", "--no-color",
			                                   "--no-ext-diff", "-U0", "--ignore-space-at-eol",
			                                   commit, "--", path)),
			            ""));
		if (json_count(found))
			json_set(files, path, found);
	}
	return files;
}
