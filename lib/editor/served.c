#include "editor/served.h"

#include <string.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/text.h"
#include "lint/lint.h"
#include "lint/scan.h"
#include "run/plan.h"
#include "server/http.h"

#define ROUTE "/extensions/"
#define TIMEOUT_SECONDS 60

/* {"/extensions/NAME/": [the paths below it]} */
static json *
list_scripts(const char *server)
{
	json *answer = http_json(http_get(server, "/extensions", clock_now() + TIMEOUT_SECONDS));
	json *groups = json_new_object();
	struct list paths = json_strings(answer);

	if (!json_is_array(answer))
		die(EXIT_TOOL, "the server does not list its scripts at /extensions; see server.log");
	LIST_EACH (path, paths) {
		const char *slash = starts_with(path, ROUTE) ? strchr(path + strlen(ROUTE), '/') : NULL;
		if (!slash || starts_with(path, ROUTE "core/"))
			continue;
		const char *route = copy_bytes(path, (size_t)(slash + 1 - path));
		if (!json_has(groups, route))
			json_set(groups, route, json_new_array());
		json_add_string(json_get(groups, route), slash + 1);
	}
	return groups;
}

static bool
is_served_as(const char *file, const char *server, const char *route, const char *script)
{
	struct list segments = text_split(script, "/"), escaped = {0};
	struct buf ours = {0};

	LIST_EACH (segment, segments)
		list_add(&escaped, http_escape(segment));
	struct reply reply =
	    http_get(server, strf("%s%s", route, list_join(&escaped, "/")), clock_now() + TIMEOUT_SECONDS);
	bool equal = reply.status == 200 && file_read(lint_path(file), SOURCE_MAX_BYTES, &ours) &&
	             same(buf_text(&ours), buf_text(&reply.body));
	buf_free(&ours);
	buf_free(&reply.body);
	return equal;
}

/* The folder that holds the most of these scripts, byte for byte; *held is how many. */
static const char *
find_folder(const char *server, const char *route, const struct list *scripts, const struct list *files,
            size_t *held)
{
	json *counts = json_new_object();
	const char *best = NULL;

	*held = 0;
	LIST_EACH (script, *scripts) {
		const char *ending = strf("/%s", script);
		LIST_EACH (file, *files) {
			if (!(same(file, script) || ends_with(file, ending)) ||
			    !is_served_as(file, server, route, script))
				continue;
			const char *folder = copy_bytes(file, strlen(file) - strlen(script));
			size_t count = (size_t)json_number(counts, folder) + 1;
			json_set_number(counts, folder, (double)count);
			if (count > *held) {
				*held = count;
				best = folder;
			}
		}
	}
	return best;
}

static bool
bears_our_name(const char *route)
{
	const char *name = copy_bytes(route + strlen(ROUTE), strlen(route) - strlen(ROUTE) - 1);

	return plan_names_pack(name) || same(name, http_escape(plan()->pack.name));
}

struct served
served_scripts(const char *server, const struct list *files)
{
	struct served served = {json_new_array(), json_new_object()};

	JSON_EACH_KEY (route, group, list_scripts(server)) {
		struct list scripts = json_strings(group);
		size_t held;
		const char *folder = find_folder(server, route, &scripts, files, &held);
		/* A pack can register its folder under any name. */
		if (!bears_our_name(route) && held < scripts.count)
			continue;
		json_set_string(served.folders, route, folder);
		LIST_EACH (script, scripts)
			json_add_string(served.scripts, strf("%s%s", route, script));
	}
	return served;
}

const char *
served_file(const struct served *served, const char *path)
{
	JSON_EACH_KEY (route, folder, served->folders)
		if (folder && starts_with(path, route))
			return strf("%s%s", json_as_string(folder), path + strlen(route));
	return NULL;
}
