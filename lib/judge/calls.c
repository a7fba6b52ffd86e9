#include "judge/calls.h"

#include "base/text.h"
#include "graph/links.h"
#include "run/finding.h"

#define MOST_CHANNELS 4

/* What the witness calls a result of each declared type. A dimension is "n". */
static const struct {
	const char *type, *kinds[4];
} result_kinds[] = {
    {"IMAGE", {"Tensor[n,n,n,n]"}},
    {"MASK", {"Tensor[n,n,n]", "Tensor[n,n]", "Tensor[n,n,n,n]"}},
    {"SIGMAS", {"Tensor[n]"}},
    {"LATENT", {"dict"}},
    {"AUDIO", {"dict"}},
    {"CONDITIONING", {"list", "tuple"}},
    {"MODEL", {"object"}},
    {"CLIP", {"object"}},
    {"VAE", {"object"}},
};

/* Nothing at all may be what an empty detection leaves. */
static bool
is_of_its_kind(struct node_result result)
{
	/* numpy has no such type, so ComfyUI can neither show nor save it. */
	if (same(result.declared, "IMAGE") && same(result.dtype, "bfloat16"))
		return false;
	for (size_t i = 0; i < COUNT(result_kinds); i++)
		if (same(result_kinds[i].type, result.declared))
			return any_word(same, result.kind, result_kinds[i].kinds) || !result.kind ||
			       any_word(same, result.kind, WORDS("None", "empty"));
	return true;
}

struct place
place_of_call(const struct evidence *evidence, const char *id)
{
	JOURNAL_EACH (fact, evidence->witness)
		if (fact->kind == FACT_CALL && same(fact->node, id) && fact->file)
			return (struct place){copy_string(fact->file), fact->line};
	return (struct place){0};
}

static int
extent(const json *shape, size_t axis)
{
	return json_object_get_int(json_at(shape, axis));
}

bool
result_is_empty(struct node_result result)
{
	for (size_t axis = 0; axis < json_count(result.shape); axis++)
		if (!extent(result.shape, axis))
			return true;
	return false;
}

/* What a result should have been; NULL when it is that. */
static const char *
expected_of(struct node_result result)
{
	const char *type = result.declared;
	const json *shape = result.shape, *keys = result.keys;
	size_t axes = json_count(shape);

	/* A pack's scripts may change the output's type to this when a VAE is connected. */
	if (same(type, "IMAGE") && json_includes(keys, "samples"))
		return NULL;
	if (same(type, "IMAGE") && shape &&
	    (axes != 4 || extent(shape, 3) < 3 || extent(shape, 3) > MOST_CHANNELS || result.whole_numbers))
		return "floats in [batch, height, width, 3 or 4]";
	/* ComfyUI's own nodes also take [height, width] and [batch, 1, height, width]. */
	if (same(type, "MASK") && shape && (axes < 2 || axes > 4 || (axes == 4 && extent(shape, 1) != 1)))
		return "a mask of [batch, height, width]";
	if (same(type, "LATENT") && keys && !json_includes(keys, "samples"))
		return "a dict with \"samples\"";
	if (same(type, "AUDIO") && keys && (!json_includes(keys, "sample_rate") || (shape && axes != 3)))
		return "a dict with \"sample_rate\" and a \"waveform\" of [batch, channels, samples]";
	if (result.not_finite && (same(type, "IMAGE") || same(type, "MASK")))
		return "values that are neither NaN nor infinite";
	return is_of_its_kind(result) ? NULL : "what ComfyUI's own nodes give";
}

const char *
result_describe(struct node_result result)
{
	if (!result.shape)
		return same(result.kind, "None") ? "None" : strf("a value of type %s", result.kind);
	bool is_usual = !result.dtype || same(result.dtype, "float32");
	return strf("%s of %s%s", starts_with(result.kind, "Tensor") ? "a tensor" : "a dict with a tensor",
	            is_usual ? "" : strf("%s in ", result.dtype), json_text(result.shape));
}

const char *
malformed_input_of(const struct verdict_draft *draft, const char *id)
{
	JSON_EACH (link, node_state_of(draft->states, id)->links) {
		const struct node_state *source = node_state_of(draft->states, link_source(link));
		struct node_result result =
		    node_result_load(json_at(source->counts.results, link_slot(link)));
		if (json_includes(draft->evidence->pack_nodes, source->type) && !is_of_its_kind(result))
			return strf("%s gave it %s as its %s", verdict_draft_label(draft, link_source(link)),
			            result_describe(result), result.declared);
	}
	return NULL;
}

bool
was_given_pictures_on_card(const struct evidence *evidence, const char *id)
{
	JOURNAL_EACH (fact, evidence->witness)
		if (fact->has_pictures_on_card && same(fact->node, id))
			return true;
	return false;
}

void
judge_left_on_card(const struct verdict_draft *draft, const char *id, const char *label, json *findings)
{
	JSON_EACH (each, node_state_of(draft->states, id)->counts.results) {
		struct node_result result = node_result_load(each);
		if (!result.is_on_card || !any_word(same, result.declared, WORDS("IMAGE", "MASK")) ||
		    was_given_pictures_on_card(draft->evidence, id))
			continue;
		json *finding =
		    finding_add(findings, SEVERITY_WARNING, "left-on-gpu",
		                "%s left its %s on the card, where other nodes do not expect it; move it to "
		                "intermediate_device()",
		                label, result.declared);
		struct place place = place_of_call(draft->evidence, id);
		finding_locate(finding, place.file, place.line);
		return;
	}
}

void
judge_results(const struct verdict_draft *draft, const char *id, const char *label, json *findings)
{
	const struct node_state *node = node_state_of(draft->states, id);

	judge_left_on_card(draft, id, label, findings);
	JSON_EACH (each, node->counts.container ? NULL : node->counts.results) {
		struct node_result result = node_result_load(each);
		if (!expected_of(result))
			continue;
		json *finding = finding_add(findings, SEVERITY_WARNING, "malformed-output",
		                            "%s returned %s as its %s, where other nodes expect %s", label,
		                            result_describe(result), result.declared, expected_of(result));
		struct place place = place_of_call(draft->evidence, id);
		finding_locate(finding, place.file, place.line);
		return;
	}
}

static void
judge_fact(const struct verdict_draft *draft, const struct fact *fact, const char *label, json *findings)
{
	struct list changed = json_strings(fact->changed);
	struct place place = traceback_blame(fact->traceback, draft->evidence->pack);
	json *finding;

	if (changed.count)
		finding =
		    finding_add(findings, SEVERITY_WARNING, "input-changed",
		                "%s changed its input %s in place, which other nodes and later runs then "
		                "get; work on a copy",
		                label, list_join(&changed, " and "));
	else if (fact->exception_type)
		finding = finding_add(
		    findings, SEVERITY_WARNING, "is-changed-raises",
		    "the %s of %s raised %s; so ComfyUI runs the node, and all after it, every time",
		    fact->function, label, traceback_headline(fact->document));
	else
		return;
	finding_locate(finding, place.file ? place.file : fact->file, place.file ? place.line : fact->line);
}

void
judge_call(const struct verdict_draft *draft, const char *id, const char *label, json *findings)
{
	JOURNAL_EACH (fact, draft->evidence->witness)
		if ((fact->kind == FACT_INPUTS_CHANGED || fact->kind == FACT_CHANGE_CHECK_RAISED) &&
		    same(fact->node, id))
			judge_fact(draft, fact, label, findings);
}
