#include "javascript/level.h"

#include <string.h>

#include "base/text.h"
#include "browser/browser.h"
#include "browser/console.h"
#include "javascript/isolation.h"
#include "javascript/served.h"
#include "run/rundir.h"
#include "server/server.h"

/* editor/adding.js logs these. */
#define ADDING "ct adds the node "
#define NO_NODE "ct has added its nodes"

/* The reply has an error only if that is the pack's. */
static json *
ask_page(const char *command, const struct served *served, json *input)
{
	json *request = json_new_object();

	json_set_string(request, "command", command);
	json_set(json_set(request, "input", input), "scripts", json_share(served->scripts));
	return browser_ask_about_pack(request);
}

static const char *
occasion(const json *fault)
{
	const char *node = json_string(fault, "node");
	int others = (int)json_number(fault, "others");

	if (!node)
		return json_flag(fault, "on_adding") ? "after the pack's nodes are added, " : "";
	return strf("when the node %s%s is added, ", node,
	            others ? strf(" (or one of %d more)", others) : "");
}

static void
report_fault(struct lint *lint, const struct served *served, const json *fault)
{
	const char *path = json_string(fault, "path"), *file = served_file(served, path);
	const char *error = json_string(fault, "error"), *remote = json_string(fault, "remote");
	const char *rule = "script-throws", *message = strf("the script throws %s", error);

	if (remote) {
		rule = "remote-resource";
		message = strf("the script needs %s, which ct's browser blocks, so it was not seen to work; "
		               "ship a copy, for users who are offline",
		               remote);
	} else if (json_flag(fault, "at_import")) {
		rule = "script-import";
		message = strf("the script does not import: %s", error);
	} else if (json_flag(fault, "empty_list")) {
		rule = "empty-list-throws";
		message = strf("%s; perhaps only because a list of choices, such as models, is empty here",
		               message);
	}
	message = strf("%s%s", occasion(fault), message);
	if (list_has(&lint->files, file ? file : ""))
		lint_report(lint, rule, file, (long)json_number(fault, "line"), message);
	else
		lint_report(lint, rule, NULL, 0, strf("%s: %s", path, message));
}

/* What editor/audit.js saw, or nothing but a finding if the pack's scripts keep the page from loading. */
static json *
audit_page(struct lint *lint, const struct served *served)
{
	json *reply = ask_page("audit", served, json_new_object());

	if (json_has(reply, "error"))
		lint_report(lint, "script-import", NULL, 0, json_string(reply, "error"));
	JSON_EACH (fault, json_get(reply, "faults"))
		report_fault(lint, served, fault);
	return reply;
}

static void
report_lost_page(struct lint *lint, const json *reply)
{
	json *last = json_new_object();

	json_set_flag(last, "on_adding", true);
	JSON_EACH (entry, json_get(reply, "console")) {
		const char *text = json_string_or(entry, "text", "");
		if (starts_with(text, ADDING))
			json_set_string(last, "node", text + strlen(ADDING));
		else if (same(text, NO_NODE) || same(text, CONSOLE_FULL))
			json_set_string(last, "node", NULL);
	}
	lint_report(lint, "script-throws", NULL, 0,
	            strf("%sComfyUI's page hangs, crashes or goes elsewhere; look for an endless loop in the "
	                 "pack's scripts",
	                 occasion(last)));
}

/* A timer that throws again and again was reported when the page loaded. */
static bool
was_seen(const json *fault, const json *audit)
{
	JSON_EACH (seen, json_string(fault, "node") ? NULL : json_get(audit, "faults"))
		if (same(json_string(seen, "path"), json_string(fault, "path")) &&
		    json_number(seen, "line") == json_number(fault, "line"))
			return true;
	return false;
}

static void
add_nodes(struct lint *lint, const struct served *served, const json *registration, const json *audit)
{
	json *input = json_new_object();

	json_carry(input, registration, "nodes");
	/* The page stops in good time, so that a large pack or a slow machine is not taken for a hang. */
	json_set_number(input, "seconds", browser_work_seconds() / 2);
	const json *reply = ask_page("add", served, input);
	struct list left = json_strings(json_get(reply, "not_added"));

	if (json_has(reply, "error"))
		report_lost_page(lint, reply);
	JSON_EACH (fault, json_get(reply, "faults"))
		if (!was_seen(fault, audit))
			report_fault(lint, served, fault);
	json_carry(lint->step->facts, reply, "added");
	if (left.count)
		json_add_string(
		    json_get(lint->step->facts, "unchecked"),
		    strf("the scripts of the nodes that could not be added to the page, or not in time: %s",
		         list_join(&left, ", ")));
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
	struct list files = loaded_files(lint, &served, audit);
	if (!json_has(audit, "error"))
		add_nodes(lint, &served, registration, audit);
	json_set(lint->step->facts, "files", json_new_strings(&files));
	isolation_check(lint, &files, foreign_nodes(registration));
	return step_finish();
}
