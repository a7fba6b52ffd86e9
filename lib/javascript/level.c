#include "javascript/level.h"

#include "base/text.h"
#include "browser/browser.h"
#include "editor/checks.h"
#include "editor/fault.h"
#include "javascript/isolation.h"
#include "run/rundir.h"
#include "server/guard.h"
#include "server/server.h"

static void
report_fault(struct lint *lint, const struct served *served, const json *fault)
{
	const char *path = json_string(fault, "path"), *file = served_file(served, path);
	const char *rule = fault_rule(fault), *message = fault_describe(fault);

	if (json_string(fault, "stopped_route")) {
		json_add_string(json_get(lint->step->facts, "unchecked"), fault_excuse(fault));
		return;
	}
	if (json_string(fault, "remote")) {
		rule = "remote-resource";
		message =
		    strf("%sthe script needs %s, which ct's browser blocks, so it was not seen to work; "
		         "ship a copy, for users who are offline",
		         fault_occasion(fault), json_string(fault, "remote"));
	} else if (json_flag(fault, "has_empty_list")) {
		rule = "empty-list-throws";
		message = strf("%s; perhaps only because a list of choices, such as models, is empty here",
		               message);
	}
	if (list_has(&lint->files, file ? file : ""))
		lint_report(lint, rule, file, (long)json_number(fault, "line"), message);
	else
		lint_report(lint, rule, NULL, 0, path ? strf("%s: %s", path, message) : message);
}

/* Narrowing down may have found the node that started a timer. One with full lists shows a fault best. */
static void
find_node(const struct checks *checks, json *fault, bool any_list_is_empty)
{
	json_set_flag(fault, "has_empty_list", any_list_is_empty);
	JSON_EACH (other, checks->faults) {
		if (!json_string(other, "node") || !same(fault_cause(other), fault_cause(fault)))
			continue;
		json_carry(fault, other, "node");
		json_carry(fault, other, "has_empty_list");
		if (!json_flag(fault, "has_empty_list"))
			return;
	}
}

/* Only the first reply counts: narrowing down removes nodes, which is for the editor level to check. */
static void
report_adding(struct lint *lint, const struct checks *checks, const json *page, bool any_list_is_empty)
{
	json *by_cause = json_new_object();

	JSON_EACH (fault, json_get(checks->first_reply, "faults")) {
		bool has_node = json_string(fault, "node");
		/* A timer that throws again and again was reported when the page loaded. */
		if (!json_string(fault, "path") ||
		    (!has_node && faults_have_cause(json_get(page, "faults"), fault)))
			continue;
		if (!has_node)
			find_node(checks, fault, any_list_is_empty);
		const char *cause = strf("%s %s", fault_cause(fault), json_string_or(fault, "remote", ""));
		if (!json_has(by_cause, cause) || json_flag(json_get(by_cause, cause), "has_empty_list"))
			json_set(by_cause, cause, json_share(fault));
	}
	JSON_EACH_KEY (cause, fault, by_cause)
		report_fault(lint, checks->tab.served, fault);
	JSON_EACH (fault, checks->faults)
		if (same(json_string(fault, "kind"), "hang"))
			report_fault(lint, checks->tab.served, fault);
}

static void
add_nodes(struct lint *lint, struct checks *checks, json *page)
{
	struct list types = json_strings(json_get(page, "types")),
	            left = json_strings(json_get(page, "unknown"));
	bool any_list_is_empty = false;

	checks_take(checks, page);
	checks_of_adding(checks, &types);
	LIST_EACH (type, types) {
		any_list_is_empty |= json_includes(checks->tab.with_empty_list, type);
		if (!json_includes(json_get(checks->first_reply, "added"), type))
			list_add(&left, type);
	}
	report_adding(lint, checks, page, any_list_is_empty);
	json_carry(lint->step->facts, checks->first_reply, "added");
	if (left.count)
		json_add_string(json_get(lint->step->facts, "unchecked"),
		                strf("the scripts of the nodes that could not be added to the page: %s",
		                     list_join(&left, ", ")));
}

static struct list
loaded_files(struct lint *lint, const struct served *served, const json *page)
{
	json *unchecked = json_set(lint->step->facts, "unchecked", json_new_array());
	struct list paths = json_strings(served->scripts), others = json_strings(json_get(page, "loaded"));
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
	struct checks checks = {.tab = {&served, .seconds = browser_work_seconds()},
	                        .faults = json_new_array()};
	json *page = tab_inspect(&checks.tab, json_get(registration, "nodes"));
	struct list files = loaded_files(lint, &served, page);
	JSON_EACH (fault, json_get(page, "faults"))
		report_fault(lint, &served, fault);
	if (json_has(page, "error"))
		lint_report(lint, "script-import", NULL, 0, json_string(page, "error"));
	else
		add_nodes(lint, &checks, page);
	guard_note_attempts(lint->step->facts, "the pack's routes");
	json_set(lint->step->facts, "files", json_new_strings(&files));
	isolation_check(lint, &files, foreign_nodes(registration));
	return step_finish();
}
