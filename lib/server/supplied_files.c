#include "server/supplied_files.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/text.h"
#include "run/placed_files.h"
#include "run/stand_in_files.h"
#include "server/http.h"
#include "server/server.h"

#define REQUEST_SECONDS 60

static bool
is_listed(const char *type, const char *name)
{
	const char *route = strf("/object_info/%s", http_escape(type));
	json *schema = http_json(http_get(server_revive(), route, clock_now() + REQUEST_SECONDS));

	return contains(json_text(schema), json_text(json_new_string(name)));
}

void
supplied_files_place(const json *supply)
{
	json *files = json_extend(json_new_array(), json_get(supply, "files"));
	bool is_stale = false;

	placed_files_set(json_flag(supply, "allowed") ? stand_in_files_add(files, false) : files);
	JSON_EACH (file, files)
		if (json_has(file, "listed_at_import_by"))
			is_stale |= !is_listed(json_string(file, "listed_at_import_by"),
			                       path_base(json_string(file, "target")));
	if (is_stale) {
		server_halt();
		server_revive();
	}
	json_free(files);
}
