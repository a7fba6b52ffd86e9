#include "install/node_map.h"

#include "base/file.h"
#include "base/text.h"
#include "install/cache.h"
#include "install/python.h"
#include "run/rundir.h"
#include "run/stand_in_files.h"

#define MAP_FILE "extension-node-map.json"

/* The package is unpacked for these two files. None of its code is run, or put in the environment. */
static void
fetch(struct cache_entry *entry, const char *requirements, const char *python)
{
	const char *unpacked = strf("%s/package", entry->folder);
	const char *map = strf("%s/comfyui_manager/" MAP_FILE, unpacked);
	const char *models = strf("%s/comfyui_manager/" MODEL_LIST, unpacked);

	cache_reset(entry);
	if (!uv_unpack(WORDS("-r", requirements), python, unpacked) || !file_exists(map))
		return;
	file_copy(map, strf("%s/" MAP_FILE, entry->folder));
	if (file_exists(models))
		file_copy(models, strf("%s/" MODEL_LIST, entry->folder));
	file_remove(unpacked);
	cache_publish(entry, json_new_object());
}

const char *
node_map_install(const char *comfyui, const char *python)
{
	const char *requirements = strf("%s/manager_requirements.txt", comfyui);
	const char *copy = strf("%s/" MAP_FILE, rundir_workspace());
	struct buf pinned = {0};

	if (!file_read(requirements, MIB, &pinned))
		return NULL;
	struct cache_entry entry =
	    cache_open(cache_folder(CACHE_SOURCES, strf(MAP_FILE " " MODEL_LIST "\n%s", buf_text(&pinned))));
	const char *map = strf("%s/" MAP_FILE, entry.folder);
	if (!entry.record)
		fetch(&entry, requirements, python);
	bool is_there = file_exists(map);
	if (is_there)
		file_copy(map, copy);
	if (file_exists(strf("%s/" MODEL_LIST, entry.folder)))
		file_copy(strf("%s/" MODEL_LIST, entry.folder), strf("%s/" MODEL_LIST, rundir_workspace()));
	cache_close(&entry);
	return is_there ? copy : NULL;
}
