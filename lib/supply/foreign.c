#include "supply/foreign.h"

#include "base/text.h"
#include "graph/editor_file.h"
#include "graph/links.h"
#include "graph/registered.h"
#include "run/need.h"
#include "supply/replacement.h"
#include "supply/sockets.h"

/* The last takes any type. */
static const struct preview {
	const char *type, *node, *input;
} previews[] = {
    {"IMAGE", "PreviewImage", "images"},
    {"MASK", "MaskPreview", "mask"},
    {"AUDIO", "PreviewAudio", "audio"},
    {NULL, "PreviewAny", "source"},
};

static bool
is_end(const struct supply_draft *draft, const char *id)
{
	return draft_is_foreign(draft, id) && sockets_linked(draft, id).count &&
	       !prompt_uses(draft->prompt, id, -1);
}

static void
replace_inputs(struct supply_draft *draft, const char *id)
{
	struct inputs inputs = schema_inputs(draft_schema(draft, id));
	struct list linked = sockets_linked(draft, id);
	json *values = prompt_inputs(draft->prompt, id);

	LIST_EACH (name, linked) {
		json *link = json_get(values, name);
		if (!draft_is_foreign(draft, link_source(link)))
			continue;
		json *need = draft_need_of(draft, link_source(link));
		json *value = replacement_for(draft, link, schema_find(&inputs, name));
		if (value) {
			json_set(values, name, value);
			json_set(draft->rewired, strf("%s/%s", id, name), json_share(need));
			json_set_flag(draft->made_up, id, true);
		} else {
			json_set(draft->lacking, id, json_share(need));
		}
	}
}

/* The links that are left lead from nodes that lack something, or that no output needs. */
static void
unlink_foreign(struct supply_draft *draft, const char *id)
{
	struct list linked = sockets_linked(draft, id);
	json *values = prompt_inputs(draft->prompt, id);

	LIST_EACH (name, linked)
		if (draft_is_foreign(draft, link_source(json_get(values, name))))
			json_object_object_del(values, name);
}

static bool
has_idle_pack_node(const struct supply_draft *draft, const char *source)
{
	json *start = json_new_object(), *running = prompt_upstream(draft->prompt, draft_outputs(draft));

	json_set_flag(start, source, true);
	JSON_EACH_KEY (id, flag, prompt_upstream(draft->prompt, start))
		if (is_pack_node(prompt_type(draft->prompt, id)) && !json_has(running, id))
			return true;
	return false;
}

static void
add_preview(struct supply_draft *draft, const char *foreign, const char *input, bool is_optional)
{
	const char *type = socket_input_type(draft, foreign, input);
	const struct preview *preview = previews;
	json *need = draft_need_of(draft, foreign);

	while (preview->type && !(same(preview->type, type) && registered_schema(preview->node)))
		preview++;
	const char *id = draft_add_node(draft, NULL, preview->node, need);
	json_set(prompt_inputs(draft->prompt, id), preview->input,
	         json_share(json_get(prompt_inputs(draft->prompt, foreign), input)));
	if (is_optional)
		json_set_flag(draft->optional, id, true);
	stand_in_add(draft->stand_ins, need, strf("for what it takes, ComfyUI's %s", preview->node));
}

/* A display or saver shows all that it takes. Any other node only keeps the pack's nodes before it running.
 */
static void
add_previews(struct supply_draft *draft, const char *id, bool is_display, bool has_real_outputs)
{
	struct list linked = sockets_linked(draft, id);
	const json *saved = editor_node_at(draft->saved, id);
	bool is_surely_output = is_display && saved && !json_count(json_get(saved, "outputs"));

	LIST_EACH (input, linked) {
		const char *source = link_source(json_get(prompt_inputs(draft->prompt, id), input));
		if (!draft_is_foreign(draft, source) && (is_display || has_idle_pack_node(draft, source)))
			add_preview(draft, id, input, has_real_outputs && !is_surely_output);
	}
}

void
foreign_replace(struct supply_draft *draft)
{
	json *ends = draft_outputs(draft);
	bool has_real_outputs = json_count(ends) > 0;
	struct list foreign = {0}, known = {0};

	JSON_EACH_KEY (id, node, draft->prompt) {
		list_add(draft_is_foreign(draft, id) ? &foreign : &known, copy_string(id));
		if (is_end(draft, id))
			json_set_flag(ends, id, true);
	}
	const json *used = prompt_upstream(draft->prompt, ends);
	LIST_EACH (id, known) {
		if (json_has(used, id))
			replace_inputs(draft, id);
		unlink_foreign(draft, id);
	}
	LIST_EACH (id, foreign) {
		json *need = draft_need_of(draft, id);
		if (json_has(used, id) && need_is(need, NEED_PARTNER_NODE))
			json_set(need, "met_by", NULL);
		else if (json_has(used, id))
			add_previews(draft, id, json_has(ends, id), has_real_outputs);
		/* The workflow would have run it, so doing without is more than rewiring. */
		if (json_has(used, id) && same(json_string(need, "met_by"), MET_BY_REWIRING))
			stand_in_add(draft->stand_ins, need, "left out");
	}
	LIST_EACH (id, foreign)
		json_object_object_del(draft->prompt, id);
}
