#include "lint/javascript.h"

#include "base/text.h"
#include "browser/browser.h"
#include "comfy/server.h"
#include "lint/isolation.h"
#include "lint/served.h"
#include "run/rundir.h"

/* What js/audit.js saw, or nothing but a finding if the pack's scripts keep the page from loading. */
static json *
audit_page(struct lint *lint, const struct served *served)
{
	json *request = json_new_object();
	const char *refusal = browser_start();

	if (refusal)
		die(EXIT_TOOL, "%s", refusal);
	json_set_string(request, "command", "audit");
	json_set(json_set(request, "input", json_new_object()), "scripts", json_share(served->scripts));
	json *reply = browser_send(request);
	const char *error = json_string(reply, "error");
	if (error && !same(json_string(reply, "fault"), "pack"))
		die(EXIT_TOOL, "%s", error);
	if (error)
		lint_report(lint, "script-import", NULL, 0, error);
	return reply;
}

static void
report_mishap(struct lint *lint, const struct served *served, const json *mishap)
{
	const char *path = json_string(mishap, "path"), *file = served_file(served, path);
	const char *error = json_string(mishap, "error"), *remote = json_string(mishap, "remote");
	const char *rule = "script-throws", *message = strf("the script throws %s", error);

	if (remote) {
		rule = "remote-resource";
		message = strf("the script needs %s, which ct's browser blocks, so it was not seen to work; "
		               "ship a copy, for users who are offline",
		               remote);
	} else if (json_flag(mishap, "at_import")) {
		rule = "script-import";
		message = strf("the script does not import: %s", error);
	}
	if (list_has(&lint->files, file ? file : ""))
		lint_report(lint, rule, file, (long)json_number(mishap, "line"), message);
	else
		lint_report(lint, rule, NULL, 0, strf("%s: %s", path, message));
}

static struct list
loaded_files(struct lint *lint, const struct served *served, const json *audit)
{
	json *unchecked = json_set(lint->step->facts, "unchecked", json_new_array());
	struct list paths = json_strings(served->scripts), others = json_strings(json_get(audit, "loaded"));
	struct list files = {0};

	LIST_EACH (path, others)
		if (!list_has(&paths, path))
			list_add(&paths, path);
	LIST_EACH (path, paths) {
		const char *file = served_file(served, path);
		if (!file || !list_has(&lint->files, file))
			json_add_string(
			    unchecked,
			    strf("the rules of isolation for %s, which is not among the pack's files", path));
		else if (!list_has(&files, file))
			list_add(&files, file);
	}
	return files;
}

static json *
foreign_nodes(const json *registration)
{
	json *foreign = json_new_object();

	JSON_EACH_KEY (name, node, json_load(run_path("object_info.json")))
		if (!json_includes(json_get(registration, "nodes"), name))
			json_set_flag(foreign, name, true);
	return foreign;
}

int
javascript_check(struct lint *lint)
{
	const json *registration = step_need(LEVEL_REGISTRATION);
	struct served served = served_scripts(server_revive(), &lint->files);

	if (!json_count(served.scripts))
		return step_skip("the pack has no web folder with a script in it");
	const json *audit = audit_page(lint, &served);
	JSON_EACH (mishap, json_get(audit, "mishaps"))
		report_mishap(lint, &served, mishap);
	struct list files = loaded_files(lint, &served, audit);
	json_set(lint->step->facts, "files", json_new_strings(&files));
	isolation_check(lint, &files, foreign_nodes(registration));
	return step_finish();
}
