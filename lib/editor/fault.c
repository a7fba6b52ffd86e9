#include "editor/fault.h"

#include "base/file.h"
#include "base/text.h"
#include "judge/calls.h"

static const struct {
	const char *name, *words;
} actions[] = {
    {"add", "is added"},
    {"draw", "is drawn"},
    {"change", "has its widgets changed"},
    {"copy", "is copied and pasted"},
    {"remove", "is removed"},
    {"queue", "is queued"},
    {"save", "is saved"},
    {"reload", "is saved and loaded again"},
    {"subgraph", "is put in a subgraph"},
    {"load", "is loaded"},
    {"load_core", "is loaded from a workflow that was saved without the pack"},
    {"result", "shows its result"},
    {"second_result", "shows a result for the second time"},
};

static bool
is_kind(const json *fault, const char *kind)
{
	return same(json_string(fault, "kind"), kind);
}

char *
fault_cause(const json *fault)
{
	const char *kind = json_string(fault, "kind"), *path = json_string(fault, "path");

	if (is_kind(fault, "missing"))
		return strf("%s %s", kind, json_string(fault, "route"));
	if ((is_kind(fault, "value") && !json_flag(fault, "is_traced")) || is_kind(fault, "hang"))
		return strf("%s %s", kind, json_string_or(fault, "node", ""));
	if (path)
		return strf("%s %s:%g", kind, path, json_number(fault, "line"));
	return strf("%s %s", kind, json_string_or(fault, "error", ""));
}

bool
faults_have_cause(const json *faults, const json *fault)
{
	JSON_EACH (other, faults)
		if (same(fault_cause(other), fault_cause(fault)))
			return true;
	return false;
}

const char *
fault_occasion(const json *fault)
{
	const char *node = json_string(fault, "node"), *origin = json_string(fault, "origin");
	const char *action = json_string(fault, "action");

	for (size_t i = 0; i < COUNT(actions); i++) {
		if (!same(actions[i].name, action))
			continue;
		if (node)
			return strf("when %s %s%s, ", node, actions[i].words,
			            origin ? strf(" in %s", origin) : "");
		if (origin && same(action, "load"))
			return strf("when %s %s, ", origin, actions[i].words);
		return strf("when a node %s%s, ", actions[i].words, origin ? strf(" in %s", origin) : "");
	}
	return "";
}

static const char *
describe_throw(const json *fault)
{
	const char *error = json_string(fault, "error");

	if (json_flag(fault, "at_import"))
		return strf("the script does not import: %s", error);
	if (json_string(fault, "path"))
		return strf("%sthe script throws %s",
		            json_string(fault, "action") ? "" : "as the page loads, ", error);
	return strf("the editor throws %s", error);
}

static const char *
describe_event(const json *fault)
{
	const char *widget = json_string(fault, "widget");
	const char *saved = json_string(fault, "saved"), *loaded = json_string(fault, "loaded");

	if (is_kind(fault, "value"))
		return strf("%s %s goes from %s to %s",
		            json_flag(fault, "in_prompt") ? "the prompt's" : "its widget", widget, saved,
		            loaded);
	if (is_kind(fault, "core") && widget)
		return strf("its %s goes from %s to %s; add widgets to ComfyUI's nodes only at the end, and "
		            "leave their values alone",
		            widget, saved, loaded);
	if (is_kind(fault, "core"))
		return strf("it saves %s in place of %s, which users without the pack then load; add widgets "
		            "to ComfyUI's nodes only at the end",
		            loaded, saved);
	if (is_kind(fault, "painted"))
		return strf("what the script paints and takes clicks on is not shown%s; use a widget",
		            widget ? strf(", and its widget %s is hidden", widget) : "");
	if (is_kind(fault, "missing"))
		return strf("the page asks for %s, and the server answers 404", json_string(fault, "route"));
	if (is_kind(fault, "hang"))
		return json_string(fault, "error");
	return describe_throw(fault);
}

char *
fault_describe(const json *fault)
{
	return strf("%s%s%s", json_flag(fault, "uses_vue") ? "in Nodes 2.0 only, " : "",
	            fault_occasion(fault), describe_event(fault));
}

const char *
fault_excuse(const json *fault)
{
	struct list nodes = json_strings(json_get(fault, "nodes"));
	const char *script = json_string(fault, "path") ? path_base(json_string(fault, "path")) : "a script";
	const char *error = text_shorten(json_string_or(fault, "error", ""), 100);
	const char *subject = nodes.count ? strf("%s in the editor", list_abridge(&nodes)) : script;

	if (json_flag(fault, "is_frontends"))
		return strf("%s: without the pack's scripts too, %s", subject, fault_describe(fault));
	if (json_string(fault, "remote"))
		return strf("%s: it needs %s, which ct's browser blocks", subject,
		            json_string(fault, "remote"));
	if (json_string(fault, "stopped_route"))
		return strf("%s: the guard stopped its request for %s, and %s", subject,
		            json_string(fault, "stopped_route"), fault_describe(fault));
	if (json_string(fault, "unanswered_route"))
		return strf("%s: the server did not answer %s in time, and %s", subject,
		            json_string(fault, "unanswered_route"), fault_describe(fault));
	if (json_flag(fault, "is_another_packs"))
		return strf("%s: it asks for %s, of a pack that is not installed", subject,
		            json_string(fault, "route"));
	if (json_flag(fault, "has_empty_list"))
		return strf("%s: a list of choices, such as models, is empty here, and %s throws %s", subject,
		            script, error);
	if (is_kind(fault, "refusal"))
		return strf("the prompt of %s: %s refuses to give one, with %s", subject, script, error);
	return NULL;
}

const char *
fault_rule(const json *fault)
{
	if (is_kind(fault, "value"))
		return "value-lost";
	if (is_kind(fault, "core"))
		return "core-node-changed";
	if (is_kind(fault, "painted"))
		return "canvas-only";
	if (is_kind(fault, "missing"))
		return "file-not-served";
	return json_flag(fault, "at_import") ? "script-import" : "script-throws";
}

static enum severity
severity_of(const json *fault)
{
	for (const char *const *doubt =
	         WORDS("uses_vue", "is_unrepeated", "is_rewritten", "is_unconnected", "may_be_probe");
	     *doubt; doubt++)
		if (json_flag(fault, *doubt))
			return SEVERITY_WARNING;
	return SEVERITY_ERROR;
}

static const char *
full_message(const json *fault)
{
	struct list nodes = json_strings(json_get(fault, "nodes"));
	struct buf message = {0};

	buf_printf(&message, "%s", text_shorten(fault_describe(fault), 400));
	if (json_flag(fault, "is_unrepeated"))
		buf_printf(&message, "; not every time%s",
		           is_kind(fault, "throw") ? ", or only with a text that ct made up" : "");
	if (is_kind(fault, "throw") && !json_string(fault, "path"))
		buf_printf(&message, "; it does not without the pack's scripts");
	if (json_flag(fault, "is_absent"))
		buf_printf(&message, "; users cannot add the node");
	if (json_flag(fault, "is_unconnected"))
		buf_printf(&message, "; its inputs were not connected");
	if (nodes.count > 1)
		buf_printf(&message, ". Also in %s",
		           list_abridge(&(struct list){nodes.items + 1, nodes.count - 1}));
	if (json_string(fault, "picture"))
		buf_printf(&message, ". Picture: %s", json_string(fault, "picture"));
	return message.data;
}

static json *
as_finding(const struct lint *lint, const struct served *served, const json *fault)
{
	const char *path = json_string(fault, "path"), *file = served_file(served, path);
	bool is_known = file && list_has(&lint->files, file);
	struct finding finding = {
	    .rule = fault_rule(fault),
	    .severity = severity_of(fault),
	    .message = strf("%s%s", path && !is_known ? strf("%s: ", path) : "", full_message(fault)),
	    .file = is_known ? file : NULL,
	    .line = is_known ? (long)json_number(fault, "line") : 0,
	    .nodes = json_count(json_get(fault, "nodes")) ? json_get(fault, "nodes") : NULL,
	    .source = json_string(fault, "origin"),
	    .picture = json_string(fault, "picture"),
	};

	return finding_append(json_new_array(), finding);
}

/* A rejection that has no place, and that the pack's scripts were not seen to bring about. */
static bool
is_stray(const json *fault)
{
	return is_kind(fault, "throw") && !json_string(fault, "path") && !json_flag(fault, "stops") &&
	       (json_flag(fault, "is_unrepeated") || json_flag(fault, "is_frontends"));
}

size_t
faults_report(struct lint *lint, const struct served *served, const json *faults)
{
	const json *earlier = step_load(LEVEL_JAVASCRIPT).findings;
	size_t repeats = 0;

	JSON_EACH (fault, faults) {
		if (is_stray(fault))
			continue;
		json *finding = as_finding(lint, served, fault);
		json *reported = finding_of_same_cause(earlier, finding);
		if (fault_excuse(fault))
			json_add_string(json_get(lint->step->facts, "unchecked"), fault_excuse(fault));
		else if (reported || finding_of_same_cause(
		                         json_get(step_load(LEVEL_JAVASCRIPT).facts, "waived"), finding))
			repeats += finding_load(reported).severity == SEVERITY_ERROR;
		else
			lint_add(lint, finding);
	}
	return repeats;
}
