#include "browser/conversion.h"

#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "browser/browser.h"
#include "graph/editor_file.h"
#include "graph/links.h"
#include "graph/provider.h"
#include "graph/registered.h"
#include "run/mailbox.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "run/status.h"
#include "run/step.h"

static void
fail(json *conversion, enum exit_code fault, const char *error)
{
	json_set_flag(conversion, "ok", false);
	json_set_string(conversion, "error", error);
	fault_set(conversion, fault);
}

/* Note in "foreign" the provider of each missing type that is not the pack's own. */
static void
find_providers(json *conversion, const char *name)
{
	json *prompt = json_load(job_path(name, "prompt.json")),
	     *saved = json_load(job_path(name, "workflow.json"));

	JSON_EACH (missing, json_get(conversion, "missing_types")) {
		const json *node = NULL;
		JSON_EACH_KEY (id, entry, prompt)
			if (!node && same(prompt_type(prompt, id), json_as_string(missing)))
				node = editor_node_at(saved, id);
		json *provider = provider_of(json_as_string(missing), node);
		if (provider)
			json_set(json_get(conversion, "foreign"), json_as_string(missing), provider);
	}
	json_free(prompt);
	json_free(saved);
}

static const char *
describe_type(const char *type, const json *provider)
{
	struct list known = {0};

	if (json_flag(provider, "partner"))
		return strf("\"%s\" (a partner node, which ct's server leaves out)", type);
	if (json_string(provider, "pack"))
		return strf("\"%s\" (of %s)", type, json_string(provider, "pack"));
	JSON_EACH_KEY (name, schema, registered_schemas())
		list_add(&known, name);
	const char *nearest = text_nearest(type, &known);
	return nearest ? strf("\"%s\" (did you mean \"%s\"?)", type, nearest) : strf("\"%s\"", type);
}

/* Those of other packs are left to ct-supply, where the workflow may have stand-ins. */
static void
refuse_missing_types(json *conversion, const char *name, const char *file)
{
	struct list missing = json_strings(json_get(conversion, "missing_types")), named = {0};

	if (!missing.count)
		return;
	find_providers(conversion, name);
	bool may_stand_in = plan_workflow(name)->stand_ins && file_exists(job_path(name, "prompt.json"));
	json *refused = json_new_array();
	LIST_EACH (type, missing) {
		const json *provider = json_get(json_get(conversion, "foreign"), type);
		if (provider && may_stand_in)
			continue;
		json_add_string(refused, type);
		list_add(&named, describe_type(type, provider));
	}
	json_set(conversion, "missing_types", refused);
	if (!named.count)
		return;
	file_remove(job_path(name, "prompt.json"));
	file_remove(job_path(name, "extra_data.json"));
	fail(conversion, EXIT_PACK,
	     strf("%s: unknown node type%s %s; update the workflow, or name the pack that provides %s under "
	          "[node_packs] in comfy-env-root.toml",
	          file, plural(named.count), list_join(&named, ", "), named.count == 1 ? "it" : "them"));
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
		if (type && !registered_schema(type) && !is_replaced(type) && !json_includes(missing, type))
			json_add_string(missing, type);
	}
	json_free(prompt);
	file_copy(job_path(name, "workflow.json"), job_path(name, "prompt.json"));
	refuse_missing_types(conversion, name, file);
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
	if (prompt && extra_data) {
		save_text(job_path(name, "prompt.json"), prompt);
		save_text(job_path(name, "extra_data.json"), extra_data);
	}
	if (json_count(json_get(reply, "missing_types"))) {
		json_carry(conversion, reply, "missing_types");
		refuse_missing_types(conversion, name, file);
	} else if (!prompt || !extra_data) {
		fail(conversion, fault_of_failed(reply),
		     strf("%s: %s", file, json_string_or(reply, "error", "the page gave no prompt")));
	}
	json_free(reply);
}

json *
conversion_make(const struct planned_workflow *workflow)
{
	const char *name = workflow->name, *file = workflow->file;
	json *conversion = json_new_object();

	json_set_flag(conversion, "ok", true);
	json_set(conversion, "error", NULL);
	json_set(conversion, "fault", NULL);
	json_set(conversion, "missing_types", json_new_array());
	json_set(conversion, "foreign", json_new_object());
	json_set(conversion, "findings", json_new_array());
	if (workflow->format != WORKFLOW_API && workflow->format != WORKFLOW_EDITOR)
		fail(conversion, EXIT_PACK, workflow->error ? workflow->error : "it is not a workflow");
	else if (!file_exists(job_path(name, "workflow.json")))
		die(EXIT_USAGE, "%s has no jobs/%s/workflow.json; run ct-init again", rundir_name, name);
	else if (workflow->format == WORKFLOW_API)
		copy_prompt(conversion, name, file);
	else
		convert_in_page(conversion, name, file);
	return conversion;
}
