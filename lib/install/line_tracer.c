#include "install/line_tracer.h"

#include "base/file.h"
#include "base/home.h"
#include "base/text.h"
#include "base/tree.h"
#include "install/cache.h"
#include "install/python.h"
#include "run/rundir.h"

/* ct_witness/lines/tracer.py reads a private part of it. */
#define PACKAGE "coverage==7.18.1"

const char *
line_tracer_install(const struct installation *install)
{
	const char *copy = workspace_path("coverage");

	file_remove(copy);
	if (!find_program("uv") || !file_exists(strf("%s/execution.py", install->comfyui_dir)))
		return NULL;
	struct cache_entry entry = cache_open(
	    cache_folder(CACHE_SOURCES, strf(PACKAGE " %s", text_or(install->python_version, ""))));
	const char *unpacked = strf("%s/package", entry.folder);
	bool is_there = entry.record;
	if (!is_there) {
		cache_reset(&entry);
		is_there = uv_unpack(WORDS(PACKAGE), install->python, unpacked);
		if (is_there)
			cache_publish(&entry, json_new_object());
	}
	if (is_there)
		tree_copy((struct tree){.root = unpacked}, copy, SHARE_ALL);
	cache_close(&entry);
	return is_there ? copy : NULL;
}
