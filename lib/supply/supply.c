#include "supply/supply.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/filename.h"
#include "base/text.h"
#include "graph/links.h"
#include "graph/registered.h"
#include "graph/schema.h"
#include "judge/missing_files.h"
#include "run/need.h"
#include "run/rundir.h"
#include "run/step.h"
#include "server/supplied_files.h"
#include "server/validator.h"
#include "supply/files.h"
#include "supply/foreign.h"
#include "supply/sizes.h"
#include "supply/templates.h"
#include "supply/wiring.h"

/* Each round settles at least one input, and most workflows take two. */
#define MAX_ROUNDS 8

/* Unlike json_text, this keeps a NaN. */
static const char *
text_of(json *prompt)
{
	return json_object_to_json_string_ext(prompt,
	                                      JSON_C_TO_STRING_PLAIN | JSON_C_TO_STRING_NOSLASHESCAPE);
}

/* Asking runs the pack's own checks, so it is left out where the answer could name no file. */
static bool
may_lack_files(const struct supply_draft *draft)
{
	JSON_EACH_KEY (id, node, draft->prompt) {
		struct inputs inputs = schema_inputs(draft_schema(draft, id));
		JSON_EACH_KEY (name, value, json_get(node, "inputs")) {
			const struct input *input = schema_find(&inputs, name);
			const char *text = json_as_string(value);
			if (names_a_file(text) || names_a_folder(name, text) ||
			    (input && input->choices && !link_source(value) &&
			     !json_includes(input->choices, text)))
				return true;
		}
	}
	return false;
}

static json *
ask(const struct supply_draft *draft)
{
	supplied_files_place(draft->supply);
	return validator_ask(draft->name, text_of(draft->prompt));
}

/* Remove what cannot run, with all that it feeds. Drop each need that no output depends on. */
static void
remove_lacking(struct supply_draft *draft)
{
	const json *used = prompt_upstream(draft->prompt, draft_outputs(draft));

	JSON_EACH_KEY (id, need, draft->lacking)
		if (json_has(used, id))
			json_set(need, "met_by", NULL);
	JSON_EACH_KEY (id, flag, prompt_downstream(draft->prompt, draft->lacking))
		json_object_object_del(draft->prompt, id);
}

static json *
earlier_need(const struct supply_draft *draft, const json *need)
{
	JSON_EACH (earlier, draft->needs)
		if (same(json_string(earlier, "node_id"), json_string(need, "node_id")) &&
		    same(json_string(earlier, "input"), json_string(need, "input")))
			return earlier;
	return NULL;
}

/* A file that was supplied and is still missed is read from somewhere else. */
static void
meet_file_need(struct supply_draft *draft, json *need)
{
	const char *id = json_string(need, "node_id");
	json *earlier = earlier_need(draft, need), *served = json_get(draft->added, id);

	if (!served)
		served = json_get(draft->rewired, strf("%s/%s", id, json_string(need, "input")));
	if (!earlier && !served) {
		files_note_url(draft, json_add(draft->needs, json_share(need)));
		served = need;
	}
	if (earlier || !files_meet(draft, need))
		json_set(draft->lacking, id, json_share(earlier ? earlier : served));
}

static bool
feeds_only_optional(const struct supply_draft *draft, const json *complaint)
{
	JSON_EACH (output, json_get(complaint, "dependent_outputs"))
		if (!json_has(draft->optional, json_as_string(output)))
			return false;
	return json_count(json_get(complaint, "dependent_outputs")) > 0;
}

/* The validator's objections to our own changes are not the pack's. Returns whether there are any. */
static bool
take_back_misfits(struct supply_draft *draft, const json *answer)
{
	bool found = false;

	JSON_EACH_KEY (id, complaint, json_get(answer, "node_errors")) {
		JSON_EACH (error, json_get(complaint, "errors")) {
			const char *input = json_string_or(json_get(error, "extra_info"), "input_name", "");
			json *need = json_has(draft->added, id)
			                 ? json_get(draft->added, id)
			                 : json_get(draft->rewired, strf("%s/%s", id, input));
			if (feeds_only_optional(draft, complaint)) {
				JSON_EACH (output, json_get(complaint, "dependent_outputs"))
					json_object_object_del(draft->prompt, json_as_string(output));
				found = true;
			} else if (need) {
				json_set(draft->lacking, id, json_share(need));
				found = true;
			}
		}
	}
	return found;
}

static void
supply_files(struct supply_draft *draft)
{
	for (int round = 0; round < MAX_ROUNDS && json_count(draft_outputs(draft)); round++) {
		const json *answer = ask(draft),
		           *needs = missing_files(answer, draft->prompt, registered_schemas());
		JSON_EACH (need, needs)
			meet_file_need(draft, need);
		if (!json_count(needs) && !take_back_misfits(draft, answer))
			return;
		remove_lacking(draft);
	}
}

/* A stand-in is not listed if its need turned out to be unmet. */
static json *
stand_ins_in_use(const struct supply_draft *draft)
{
	json *used = json_new_array();

	JSON_EACH (stand_in, draft->stand_ins) {
		bool is_met = true;
		JSON_EACH (need, draft->needs)
			if (same(json_string(need, "name"), json_string(stand_in, "name")) &&
			    need_is_unmet(need))
				is_met = false;
		if (is_met)
			json_add(used, json_share(stand_in));
	}
	return used;
}

static json *
ids_in(const json *set)
{
	json *ids = json_new_array();

	JSON_EACH_KEY (id, flag, set)
		json_add_string(ids, id);
	return ids;
}

static void
conclude(const struct supply_draft *draft, json *supply)
{
	json *pack_nodes = json_set(supply, "pack_nodes", json_new_array());
	const json *outputs = draft_outputs(draft);
	bool has_nodes = json_count(json_get(step_need(LEVEL_REGISTRATION), "nodes")) > 0;
	bool is_partial = json_count(draft->stand_ins) || needs_sum_up(draft->needs);

	JSON_EACH_KEY (id, flag, prompt_upstream(draft->prompt, outputs))
		if (is_pack_node(prompt_type(draft->prompt, id)))
			json_add_string(pack_nodes, id);
	json_set_flag(supply, "family_is_named", draft->family.is_named);
	json_set(supply, "cuts", draft->cuts);
	json_set(supply, "added", ids_in(draft->added));
	json_set(supply, "affected", ids_in(prompt_downstream(draft->prompt, draft->made_up)));
	json_set(supply, "stand_ins", stand_ins_in_use(draft));
	if (is_partial && (!json_count(outputs) || (has_nodes && !json_count(pack_nodes))))
		json_set_string(supply, "skip",
		                "it would run on stand-ins, and uses none of the pack's nodes");
	else
		file_write(job_path(draft->name, "supplied_prompt.json"), text_of(draft->prompt),
		           strlen(text_of(draft->prompt)));
}

/* Other packs add their samplers and schedulers to ComfyUI's own lists. */
static void
stand_in_for_samplers(struct supply_draft *draft)
{
	JSON_EACH_KEY (id, node, draft->prompt) {
		struct inputs inputs = schema_inputs(draft_schema(draft, id));
		for (const char *const *name = WORDS("sampler_name", "scheduler"); *name; name++) {
			const struct input *input = schema_find(&inputs, *name);
			const char *value = json_string(json_get(node, "inputs"), *name);
			if (!input || !value || is_pack_node(json_string(node, "class_type")) ||
			    !json_count(input->choices) || json_includes(input->choices, value))
				continue;
			json *need = need_add(draft->needs, NEED_SOFTWARE, value, "sampler or scheduler");
			need_locate(need, id, json_string(node, "class_type"), *name);
			json_set(json_get(node, "inputs"), *name, json_share(json_at(input->choices, 0)));
			stand_in_add(draft->stand_ins, need, json_as_string(json_at(input->choices, 0)));
		}
		free(inputs.items);
	}
}

static void
stand_in_for_gpu(struct supply_draft *draft)
{
	stand_in_add(draft->stand_ins, need_add(draft->needs, NEED_GPU, "CUDA", NULL), "the CPU");
	JSON_EACH_KEY (id, node, draft->prompt)
		json_set_flag(draft->made_up, id, true);
}

static bool
can_ask_validator(void)
{
	static const json *registration;

	if (!registration)
		registration = step_need(LEVEL_REGISTRATION);
	return json_flag(registration, "witness");
}

static bool
names_models(const struct supply_draft *draft)
{
	JSON_EACH_KEY (id, node, draft->prompt)
		JSON_EACH_KEY (input, value, json_get(node, "inputs"))
			if (file_kind_of(json_as_string(value)) == FILE_MODEL)
				return true;
	return false;
}

static void
meet_needs(struct supply_draft *draft, bool is_for_cuda)
{
	bool has_foreign = json_count(draft->providers) > 0;
	bool asks = can_ask_validator() && (has_foreign || may_lack_files(draft));

	if (has_foreign || (asks && names_models(draft)))
		templates_learn();
	if (asks || has_foreign)
		draft->family = family_of_workflow(draft->prompt, draft->saved);
	if (has_foreign) {
		wiring_resolve(draft);
		foreign_replace(draft);
		remove_lacking(draft);
	}
	stand_in_for_samplers(draft);
	if (asks)
		supply_files(draft);
	sizes_cut_for_own_samplers(draft);
	if (is_for_cuda)
		stand_in_for_gpu(draft);
}

static void
list_needs(struct supply_draft *draft)
{
	JSON_EACH_KEY (type, provider, draft->providers)
		need_add_node(draft->needs, type, provider);
	if (!draft->prompt || !can_ask_validator() || !may_lack_files(draft))
		return;
	JSON_EACH (need, missing_files(ask(draft), draft->prompt, registered_schemas()))
		files_note_url(draft, json_add(draft->needs, json_share(need)));
}

json *
supply_workflow(const struct planned_workflow *workflow)
{
	const char *name = workflow->name;
	json *conversion = json_load(job_path(name, "conversion.json")), *supply = json_new_object();
	bool is_editor_file = workflow->format == WORKFLOW_EDITOR;
	json *saved = is_editor_file ? json_load(job_path(name, "workflow.json")) : NULL;
	struct supply_draft draft = {
	    .name = name,
	    .prompt = json_load(job_path(name, "prompt.json")),
	    .saved = saved,
	    .providers = json_get(conversion, "foreign"),
	    .supply = supply,
	    .cuts = json_new_array(),
	    .needs = json_set(supply, "needs", json_new_array()),
	    .stand_ins = json_new_array(),
	    .files = json_set(supply, "files", json_new_array()),
	    .made_up = json_new_object(),
	    .lacking = json_new_object(),
	    .added = json_new_object(),
	    .rewired = json_new_object(),
	    .replacements = json_new_object(),
	    .optional = json_new_object(),
	};
	bool allowed = workflow->stand_ins && json_flag(conversion, "ok");

	if (!conversion)
		die(EXIT_USAGE, "%s has not been converted; run ct-convert first", name);
	json_set_flag(supply, "allowed", allowed);
	json_set_string(supply, "strict_because", workflow->strict_because);
	if (allowed)
		meet_needs(&draft, workflow->for_cuda);
	else
		list_needs(&draft);
	if (allowed && (json_count(draft.needs) || json_count(draft.cuts)))
		conclude(&draft, supply);
	json_free(draft.prompt);
	json_free(saved);
	json_free(conversion);
	return supply;
}
