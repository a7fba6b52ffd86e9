#include "judge/unavoidable.h"

#include <string.h>

#include "base/text.h"
#include "graph/links.h"
#include "run/witness.h"

#define STAND_INS_FOLDER "/" WITNESS_PACK "/stand_ins/"

/* Python's words for a call that does not fit the signature. */
static const char *const misfits[] = {
    " positional argument",
    " required keyword-only argument",
    "got an unexpected keyword argument",
    "got multiple values for ",
    NULL,
};

/* Their attributes do not depend on the data, or on the model's family. */
static const char *const fixed_owners[] = {
    "module '",
    "'Tensor' object",
    "'numpy.ndarray' object",
    "'ModelPatcher' object",
    "'CLIP' object",
    "'VAE' object",
    NULL,
};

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

static bool
is_in_pack(const struct verdict_draft *draft, const char *text)
{
	return contains(text, strf("custom_nodes/%s/", draft->evidence->pack));
}

/* The innermost frame that is not a library's or a watching wrapper's, with its line of source. */
static const char *
last_own_frame(const json *failure)
{
	const char *last = NULL;

	JSON_EACH (each, json_get(failure, "traceback")) {
		const char *frame = json_as_string(each);
		bool only_watches =
		    contains(frame, "/" WITNESS_PACK "/") && !contains(frame, STAND_INS_FOLDER);
		if (frame && !contains(frame, "/lib/python") && !contains(frame, "\"<frozen") &&
		    !only_watches)
			last = frame;
	}
	return last;
}

static bool
is_deliberate(const char *frame)
{
	const char *source = strchr(frame, '\n');

	return source && (starts_with(text_trim(source), "raise ") || contains(source, ": raise ") ||
	                  starts_with(text_trim(source), "assert "));
}

bool
exception_is_deliberate(const json *failure)
{
	const char *frame = last_own_frame(failure);

	return frame && is_deliberate(frame);
}

bool
exception_is_from_stand_in(const json *failure)
{
	return contains(last_own_frame(failure), STAND_INS_FOLDER);
}

/* The files that define a function of the name that a TypeError begins with. */
static const char *
callee_files(const struct verdict_draft *draft)
{
	struct list files = json_strings(journal_first(draft->evidence->witness, FACT_CALLEE).files);

	return list_join(&files, "\n");
}

bool
exception_is_unavoidable(const struct verdict_draft *draft, const json *failure)
{
	const char *type = json_string(failure, "exception_type"), *frame = last_own_frame(failure);
	const char *message = json_string(failure, "exception_message");
	bool in_pack = is_in_pack(draft, frame);

	if (!frame || (in_pack && is_deliberate(frame)))
		return false;
	/* Python raises this in ComfyUI's frame, for a StopIteration from anywhere below. */
	if (starts_with(message, "coroutine raised StopIteration"))
		return false;
	/* A kernel's error surfaces wherever the GPU is next waited for. */
	if (starts_with(message, "CUDA error"))
		return false;
	/* ComfyUI could not call the pack's node, or could not take what it returned. */
	if (contains(frame, "/execution.py\"") && !same(type, "torch.OutOfMemoryError") &&
	    json_includes(draft->evidence->pack_nodes, json_string(failure, "node_type")))
		return true;
	if (same(type, "TypeError") && any_word(contains, message, misfits))
		return is_in_pack(draft, callee_files(draft)) ||
		       (in_pack && !contains(callee_files(draft), STAND_INS_FOLDER));
	if (!in_pack)
		return false;
	if (same(type, "AttributeError"))
		return any_word(starts_with, message, fixed_owners);
	if (same(type, "ImportError"))
		return starts_with(message, "cannot import name");
	if (same(type, "ModuleNotFoundError"))
		return starts_with(message, "No module named 'comfy.");
	/* Without a file, it is about a text that the node was given. */
	if (same(type, "SyntaxError"))
		return contains(message, ".py, line");
	return same(type, "NameError");
}

/* Nothing at all may be what an empty detection leaves. */
bool
result_is_of_kind(const char *type, const char *kind)
{
	for (size_t i = 0; i < COUNT(result_kinds); i++)
		if (same(result_kinds[i].type, type))
			return any_word(same, kind, result_kinds[i].kinds) || !kind || same(kind, "None");
	return true;
}

const char *
malformed_input_of(const struct verdict_draft *draft, const char *id)
{
	JSON_EACH (link, node_state_of(draft->states, id)->links) {
		const struct node_state *source = node_state_of(draft->states, link_source(link));
		struct node_result result =
		    node_result_load(json_at(source->counts.results, link_slot(link)));
		if (json_includes(draft->evidence->pack_nodes, source->type) &&
		    !result_is_of_kind(result.declared, result.kind))
			return strf("%s gave it %s as its %s", verdict_draft_label(draft, link_source(link)),
			            result.kind, result.declared);
	}
	return NULL;
}
