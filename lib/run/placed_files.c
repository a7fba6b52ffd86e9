#include "run/placed_files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <time.h>

#include "base/file.h"
#include "base/text.h"
#include "run/rundir.h"

/* It lies in the tree, so that a new installation has none. */
#define RECORD ".ct-placed.json"

/* ComfyUI lists a folder again when its time differs, and the kernel's own clock ticks too coarsely. */
static void
mark_changed(const char *folder)
{
	struct timespec now;

	clock_gettime(CLOCK_REALTIME, &now);
	utimensat(AT_FDCWD, folder, (struct timespec[]){now, now}, 0);
}

void
placed_files_set(const json *files)
{
	const char *tree = tree_place_path("ComfyUI"), *record = strf("%s/" RECORD, tree);
	struct list earlier = json_strings(json_load(record));
	json *placed = json_new_array();

	LIST_EACH (target, earlier) {
		const char *path = strf("%s/%s", tree, target);
		file_remove(path);
		mark_changed(path_parent(path));
	}
	file_remove(record);
	JSON_EACH (file, files) {
		const char *source = json_string_or(file, "source", ""),
		           *target = json_string(file, "target");
		const char *path = strf("%s/%s", tree, target);
		if (file_exists(path))
			continue;
		/* Noted first, so that a kill leaves no stand-in that passes for the real file. */
		json_add_string(placed, target);
		json_save(record, placed);
		file_copy(*source == '/' ? source : run_path("%s", source), path);
		mark_changed(path_parent(path));
	}
}
