#include "judge/calls.h"

#include "base/text.h"
#include "judge/unavoidable.h"
#include "run/finding.h"

#define MOST_CHANNELS 4

static bool
is_about(const json *fact, const char *kind, const char *id)
{
	return same(json_string(fact, "fact"), kind) && same(json_string(fact, "node"), id);
}

struct place
place_of_call(const struct evidence *evidence, const char *id)
{
	JSON_EACH (fact, evidence->witness)
		if (is_about(fact, "call", id) && json_string(fact, "file"))
			return (struct place){copy_string(json_string(fact, "file")),
			                      (long)json_number(fact, "line")};
	return (struct place){0};
}

bool
findings_share_cause(const json *a, const json *b)
{
	return same(json_string(a, "rule"), json_string(b, "rule")) &&
	       same(json_string(a, "file"), json_string(b, "file")) &&
	       json_number(a, "line") == json_number(b, "line");
}

json *
finding_of_same_cause(const json *findings, const json *finding)
{
	JSON_EACH (other, findings)
		if (findings_share_cause(other, finding))
			return other;
	return NULL;
}

static int
extent(const json *shape, size_t axis)
{
	return json_object_get_int(json_at(shape, axis));
}

/* What a result should have been; NULL when it is that. */
static const char *
expected_of(const json *result)
{
	const char *type = json_string(result, "declared");
	const json *shape = json_get(result, "shape"), *keys = json_get(result, "keys");
	size_t axes = json_count(shape);

	/* A pack's scripts may change the output's type to this when a VAE is connected. */
	if (same(type, "IMAGE") && json_includes(keys, "samples"))
		return NULL;
	if (same(type, "IMAGE") && shape &&
	    (axes != 4 || extent(shape, 3) < 3 || extent(shape, 3) > MOST_CHANNELS ||
	     json_flag(result, "whole_numbers")))
		return "floats in [batch, height, width, 3 or 4]";
	/* ComfyUI's own nodes also take [height, width] and [batch, 1, height, width]. */
	if (same(type, "MASK") && shape && (axes < 2 || axes > 4 || (axes == 4 && extent(shape, 1) != 1)))
		return "a mask of [batch, height, width]";
	if (same(type, "LATENT") && keys && !json_includes(keys, "samples"))
		return "a dict with \"samples\"";
	if (same(type, "AUDIO") && keys && (!json_includes(keys, "sample_rate") || (shape && axes != 3)))
		return "a dict with \"sample_rate\" and a \"waveform\" of [batch, channels, samples]";
	return result_is_of_kind(type, json_string(result, "kind")) ? NULL : "what ComfyUI's own nodes give";
}

static const char *
describe(const json *result)
{
	const char *kind = json_string(result, "kind");

	if (!json_get(result, "shape"))
		return strf("a value of type %s", kind);
	return strf("%s of %s%s", starts_with(kind, "Tensor") ? "a tensor" : "a dict with a tensor",
	            json_flag(result, "whole_numbers") ? "whole numbers in " : "",
	            json_text(json_get(result, "shape")));
}

static void
judge_results(const struct verdict_draft *draft, const char *id, const char *label, json *findings)
{
	const json *node = json_get(draft->states, id);

	JSON_EACH (result, json_string(node, "container") ? NULL : json_get(node, "results")) {
		if (!expected_of(result))
			continue;
		json *finding =
		    finding_add(findings, SEVERITY_WARNING, "malformed-output",
		                "%s returned %s as its %s, where other nodes expect %s", label,
		                describe(result), json_string(result, "declared"), expected_of(result));
		struct place place = place_of_call(draft->evidence, id);
		finding_locate(finding, place.file, place.line);
		return;
	}
}

static void
judge_fact(const struct verdict_draft *draft, const json *fact, const char *label, json *findings)
{
	struct list changed = json_strings(json_get(fact, "changed"));
	struct place place = traceback_blame(json_string(fact, "traceback"), draft->evidence->pack);
	json *finding;

	if (changed.count)
		finding =
		    finding_add(findings, SEVERITY_WARNING, "input-changed",
		                "%s changed its input %s in place, which other nodes and later runs then "
		                "get; work on a copy",
		                label, list_join(&changed, " and "));
	else if (json_has(fact, "exception_type"))
		finding = finding_add(
		    findings, SEVERITY_WARNING, "is-changed-raises",
		    "the %s of %s raised %s; so ComfyUI runs the node, and all after it, every time",
		    json_string(fact, "function"), label, traceback_headline(fact));
	else
		return;
	finding_locate(finding, place.file ? place.file : json_string(fact, "file"),
	               place.file ? place.line : (long)json_number(fact, "line"));
}

void
judge_call(const struct verdict_draft *draft, const char *id, const char *label, json *findings)
{
	judge_results(draft, id, label, findings);
	JSON_EACH (fact, draft->evidence->witness)
		if (is_about(fact, "inputs_changed", id) || is_about(fact, "change_check_raised", id))
			judge_fact(draft, fact, label, findings);
}
