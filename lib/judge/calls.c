#include "judge/calls.h"

#include "base/text.h"
#include "judge/unavoidable.h"
#include "run/finding.h"

#define MOST_CHANNELS 4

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
	return result_is_of_kind(type, result.kind) ? NULL : "what ComfyUI's own nodes give";
}

static const char *
describe(struct node_result result)
{
	if (!result.shape)
		return strf("a value of type %s", result.kind);
	return strf("%s of %s%s", starts_with(result.kind, "Tensor") ? "a tensor" : "a dict with a tensor",
	            result.whole_numbers ? "whole numbers in " : "", json_text(result.shape));
}

static void
judge_results(const struct verdict_draft *draft, const char *id, const char *label, json *findings)
{
	const struct node_state *node = node_state_of(draft->states, id);

	JSON_EACH (each, node->counts.container ? NULL : node->counts.results) {
		struct node_result result = node_result_load(each);
		if (!expected_of(result))
			continue;
		json *finding = finding_add(findings, SEVERITY_WARNING, "malformed-output",
		                            "%s returned %s as its %s, where other nodes expect %s", label,
		                            describe(result), result.declared, expected_of(result));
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
	judge_results(draft, id, label, findings);
	JOURNAL_EACH (fact, draft->evidence->witness)
		if ((fact->kind == FACT_INPUTS_CHANGED || fact->kind == FACT_CHANGE_CHECK_RAISED) &&
		    same(fact->node, id))
			judge_fact(draft, fact, label, findings);
}
