#include "install/own_tools.h"

#include "base/file.h"
#include "base/home.h"
#include "base/text.h"
#include "base/tree.h"
#include "install/cache.h"
#include "install/python.h"
#include "run/plan.h"
#include "run/rundir.h"

/* ct_witness/lines/tracer.py reads a private part of it. */
#define LINE_TRACER "coverage==7.18.1"
/* tools/ty.toml has the names of its rules. */
#define TYPE_CHECKER "ty==1.5.0"

static const char *
unpack(const struct installation *install, const char *package, const char *name)
{
	const char *copy = workspace_path(name);

	file_remove(copy);
	if (!find_program("uv") || !file_exists(strf("%s/execution.py", install->comfyui_dir)))
		return NULL;
	struct cache_entry entry = cache_open(
	    cache_folder(CACHE_SOURCES, strf("%s %s", package, text_or(install->python_version, ""))));
	const char *unpacked = strf("%s/package", entry.folder);
	bool is_there = entry.record;
	if (!is_there) {
		cache_reset(&entry);
		is_there = uv_unpack(WORDS(package), install->python, unpacked);
		if (is_there)
			cache_publish(&entry, json_new_object());
	}
	if (is_there)
		tree_copy((struct tree){.root = unpacked}, copy, SHARE_ALL);
	cache_close(&entry);
	return is_there ? copy : NULL;
}

void
own_tools_install(struct installation *install)
{
	const char *checker =
	    plan()->levels & LEVEL_BIT(LEVEL_API) ? unpack(install, TYPE_CHECKER, "ty") : NULL;

	install->line_tracer = unpack(install, LINE_TRACER, "coverage");
	install->type_checker = checker ? strf("%s/bin/ty", checker) : NULL;
}
