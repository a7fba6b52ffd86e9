#include "report/lines.h"

#include <string.h>

#include "base/file.h"
#include "base/home.h"
#include "base/proc.h"
#include "base/text.h"
#include "run/lines.h"
#include "run/pack_files.h"
#include "run/rundir.h"

#define COUNTING_SECONDS 300

void
lines_record(void)
{
	const struct installation *install = installation_of(rundir());

	/* The tree that a moved run names may by now be that of a later run. */
	if (!install->line_tracer || !is_folder(install->pack_dir) ||
	    !path_within(path_absolute(install->pack_dir), rundir_tree_place()) ||
	    !file_exists(lines_journal()))
		return;
	struct list files = pack_files(install->pack_dir);
	const char *input = json_text(json_new_strings(&files));
	struct capture said = {.input = input, .input_length = strlen(input)};
	struct command command = {.argv =
	                              WORDS(install->python, "-I", "-S", home_data("tools/count_lines.py"),
	                                    install->line_tracer, install->pack_dir, lines_journal(),
	                                    strf("%s/statements.json", lines_folder()))};

	file_remove(run_path(LINES_FILE));
	if (proc_run(&command, COUNTING_SECONDS, &said) == 0)
		file_write(run_path(LINES_FILE), said.out.data, said.out.length);
	else
		warn("the pack's lines were not counted: Python %s: %s", said.ending,
		     text_last_lines(buf_text(&said.err), 1));
}

char *
lcov_text(const json *lines)
{
	struct buf text = {0};

	buf_printf(&text, "TN:\n");
	JSON_EACH_KEY (path, file, json_get(lines, "files")) {
		const json *statements = json_get(file, "statements"), *ran = json_get(file, "ran");
		json *reached = json_new_object();
		JSON_EACH (line, ran)
			json_set_flag(reached, json_text(line), true);
		buf_printf(&text, "SF:%s\n", text_replace(copy_string(path), "\n", " "));
		JSON_EACH (line, statements)
			buf_printf(&text, "DA:%d,%d\n", json_object_get_int(line),
			           json_has(reached, json_text(line)));
		buf_printf(&text, "LF:%zu\nLH:%zu\nend_of_record\n", json_count(statements), json_count(ran));
	}
	return text.data;
}
