#include "protect/all_but_models.h"

#include <errno.h>
#include <unistd.h>

#include "base/file.h"
#include "base/home.h"
#include "base/json.h"
#include "base/landlock.h"
#include "base/text.h"
#include "protect/overlay.h"
#include "run/rundir.h"

/* The places are false, and the folders above them true. */
static json *
ways_to(struct list places)
{
	json *paths = json_new_object();

	LIST_EACH (place, places) {
		json_set_flag(paths, place, false);
		for (const char *above = place; !same(above, "/");)
			json_set_flag(paths, above = path_parent(above), true);
	}
	return paths;
}

void
all_but_models_enforce(struct list places)
{
	const json *closed = ways_to(places);
	struct list writable = {0};

	if (!places.count)
		return;
	/* A folder on the way may not be ours to list. */
	for (const char *const *own = WORDS(rundir(), path_absolute(home_cache(".")), rundir_tree_place());
	     *own; own++)
		if (!json_has(closed, *own))
			list_add(&writable, *own);
	JSON_EACH_KEY (folder, is_above, closed) {
		struct list names = json_flag(closed, folder) ? folder_names(folder) : (struct list){0};
		LIST_EACH (name, names) {
			const char *path = strf("%s/%s", same(folder, "/") ? "" : folder, name);
			if (!json_has(closed, path))
				list_add(&writable, path);
		}
	}
	if (!landlock_enforce(landlock_rules(&writable)))
		die(EXIT_TOOL, "cannot protect %s from the pack's writes:", places.items[0]);
}

static void
move_if_closed(const json *closed, const char *variable, const char *usual, struct list *env)
{
	const char *folder = path_absolute(text_or(environment(variable), usual));
	const char *links = strf("%s/" WORKSPACE_PROTECTION "/%s", rundir_workspace(), variable);

	if (!json_flag(closed, folder))
		return;
	struct list names = folder_names(folder);
	folder_make(links);
	LIST_EACH (name, names)
		if (symlink(strf("%s/%s", folder, name), strf("%s/%s", links, name)) < 0 && errno != EEXIST)
			die(EXIT_TOOL, "cannot write in %s:", links);
	list_add(env, strf("%s=%s", variable, links));
}

void
all_but_models_add_settings(struct list places, struct list *env)
{
	if (!places.count)
		return;
	const json *closed = ways_to(places);
	move_if_closed(closed, "HOME", "/", env);
	move_if_closed(closed, "TMPDIR", "/tmp", env);
}
