#include "browser/conversion.h"

#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "browser/browser.h"
#include "run/mailbox.h"
#include "run/rundir.h"
#include "run/step.h"

static void
fail(json *conversion, const char *fault, const char *error)
{
	json_set_flag(conversion, "ok", false);
	json_set_string(conversion, "error", error);
	json_set_string(conversion, "fault", fault);
}

/* The server's node types, by name. */
static json *
known_types(void)
{
	static json *types;

	if (!types)
		types = json_load(run_path("object_info.json"));
	if (!json_is_object(types))
		die(EXIT_USAGE, "%s has no object_info.json; run ct-register first", rundir_name);
	return types;
}

static void
refuse_missing_types(json *conversion, const char *file)
{
	struct list missing = json_strings(json_get(conversion, "missing_types")), known = {0}, named = {0};

	if (!missing.count)
		return;
	JSON_EACH_KEY (type, schema, known_types())
		list_add(&known, type);
	LIST_EACH (type, missing) {
		const char *nearest = text_nearest(type, &known);
		list_add(&named, nearest ? strf("\"%s\" (did you mean \"%s\"?)", type, nearest)
		                         : strf("\"%s\"", type));
	}
	fail(conversion, "pack",
	     strf("%s: unknown node type%s %s; update the workflow, or name the pack that provides %s under "
	          "[node_packs] in comfy-env-root.toml",
	          file, plural(missing.count), list_join(&named, ", "), missing.count == 1 ? "it" : "them"));
}

static bool
is_replaced(const char *type)
{
	return json_includes(json_get(step_need(LEVEL_REGISTRATION), "replaced_types"), type);
}

static void
copy_prompt(json *conversion, const char *name, const char *file)
{
	json *prompt = json_load(job_path(name, "workflow.json")),
	     *missing = json_get(conversion, "missing_types");

	JSON_EACH_KEY (id, node, prompt) {
		const char *type = json_string(node, "class_type");
		if (type && !json_has(known_types(), type) && !is_replaced(type) &&
		    !json_includes(missing, type))
			json_add_string(missing, type);
	}
	json_free(prompt);
	refuse_missing_types(conversion, file);
	if (json_flag(conversion, "ok"))
		file_copy(job_path(name, "workflow.json"), job_path(name, "prompt.json"));
}

static void
save_text(const char *path, const char *text)
{
	file_write(path, text, strlen(text));
}

static void
convert_in_page(json *conversion, const char *name, const char *file)
{
	json *request = mailbox_request("convert"), *input = json_set(request, "input", json_new_object());

	if (!browser_attach_file(input, "workflow", job_path(name, "workflow.json")))
		die(EXIT_TOOL, "cannot read %s:", job_path(name, "workflow.json"));
	json *reply = browser_ask(name, request);
	const char *prompt = json_string(reply, "prompt"), *extra_data = json_string(reply, "extra_data");
	if (json_count(json_get(reply, "missing_types"))) {
		json_carry(conversion, reply, "missing_types");
		refuse_missing_types(conversion, file);
	} else if (prompt && extra_data) {
		save_text(job_path(name, "prompt.json"), prompt);
		save_text(job_path(name, "extra_data.json"), extra_data);
	} else {
		fail(conversion, json_string_or(reply, "fault", "tool"),
		     strf("%s: %s", file, json_string_or(reply, "error", "the page gave no prompt")));
	}
	json_free(reply);
}

json *
conversion_make(const json *workflow)
{
	const char *name = json_string(workflow, "name"), *format = json_string(workflow, "format");
	const char *file = json_string_or(workflow, "file", name);
	json *conversion = json_new_object();

	json_set_flag(conversion, "ok", true);
	json_set(conversion, "error", NULL);
	json_set(conversion, "fault", NULL);
	json_set(conversion, "missing_types", json_new_array());
	json_set(conversion, "findings", json_new_array());
	if (!same(format, "api") && !same(format, "editor"))
		fail(conversion, "pack", json_string_or(workflow, "error", "it is not a workflow"));
	else if (!file_exists(job_path(name, "workflow.json")))
		die(EXIT_USAGE, "%s has no jobs/%s/workflow.json; run ct-init again", rundir_name, name);
	else if (same(format, "api"))
		copy_prompt(conversion, name, file);
	else
		convert_in_page(conversion, name, file);
	return conversion;
}
