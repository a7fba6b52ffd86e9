#include "run/placed_files.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "run/rundir.h"
#include "run/stub.h"

/* It lies in the tree, so that a new installation has none. own_weights/placing.py appends to it. */
#define RECORD ".ct-placed.ndjson"

/* ComfyUI lists a folder again when its time differs, and the kernel's own clock ticks too coarsely. */
static void
mark_changed(const char *folder)
{
	struct timespec now;

	clock_gettime(CLOCK_REALTIME, &now);
	utimensat(AT_FDCWD, folder, (struct timespec[]){now, now}, 0);
}

/* What a node wrote or made beside a stand-in goes only if it is a stub or an empty folder. */
static void
take_away(const char *record)
{
	json *entries = json_load_lines(record);

	for (size_t i = json_count(entries); i-- > 0;) {
		const char *path = json_string_or(json_at(entries, i), "path", "");
		bool is_ours = json_flag(json_at(entries, i), "is_ours") || file_is_stub(path);
		if ((is_ours ? unlink(path) : rmdir(path)) == 0)
			mark_changed(path_parent(path));
	}
	file_remove(record);
	json_free(entries);
}

/* First, so that a kill leaves no stand-in that passes for the real file. */
static void
note(const char *record, const char *path, bool is_ours)
{
	json *entry = json_new_with("path", path);
	int fd = file_open_log(record);

	json_set_flag(entry, "is_ours", is_ours);
	const char *line = strf("%s\n", json_text(entry));
	if (!write_all(fd, line, strlen(line)))
		die(EXIT_TOOL, "cannot write %s:", record);
	close(fd);
	json_free(entry);
}

/* A pack may take a model's folder for a sign that it has been downloaded. */
static void
note_missing_folders(const char *record, const char *folder)
{
	if (file_exists(folder))
		return;
	note_missing_folders(record, path_parent(folder));
	note(record, folder, false);
}

void
placed_files_set(const json *files)
{
	const char *tree = tree_place_path("ComfyUI"), *record = strf("%s/" RECORD, tree);

	take_away(record);
	JSON_EACH (file, files) {
		const char *source = json_string_or(file, "source", "");
		const char *path = strf("%s/%s", tree, json_string(file, "target"));
		if (file_exists(path))
			continue;
		folder_make(tree);
		note_missing_folders(record, path_parent(path));
		note(record, path, true);
		if (json_has(file, "stub"))
			stub_write(path, json_get(file, "stub"));
		else if (json_has(file, "document"))
			json_save(path, json_get(file, "document"));
		else
			file_copy(*source == '/' ? source : run_path("%s", source), path);
		mark_changed(path_parent(path));
	}
}

json *
placed_files_add(json *files, const char *target)
{
	return json_add(files, json_new_with("target", target));
}
