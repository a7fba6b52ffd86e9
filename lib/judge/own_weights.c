#include "judge/own_weights.h"

#include "base/file.h"
#include "base/text.h"
#include "graph/links.h"
#include "judge/calls.h"
#include "run/finding.h"

/* Several nodes may have one file, and each takes it further. */
static bool
is_overtaken(struct journal facts, const struct fact *file, const json *nodes)
{
	JOURNAL_EACH (later, facts)
		if (later > file && later->kind == FACT_WEIGHTS && same(later->name, file->name) &&
		    (!nodes || json_has(nodes, text_or(later->node, ""))) &&
		    (same(later->node, file->node) || !same(later->stage, "given")))
			return true;
	return false;
}

static bool
is_stand_in(const struct fact *fact)
{
	return fact->kind == FACT_WEIGHTS && fact->name && fact->node && !same(fact->source, "real");
}

bool
own_weights_is_last(struct journal facts, const struct fact *file)
{
	return is_stand_in(file) && !same(file->source, "none") && !is_overtaken(facts, file, NULL);
}

static bool
has_links(const struct evidence *evidence, const char *id)
{
	JSON_EACH_KEY (input, value, prompt_inputs(evidence->graph, id))
		if (link_source(value))
			return true;
	return false;
}

static enum weights_role
role_of(const struct evidence *evidence, const struct fact *file, const char *id, const struct cause *cause,
        bool has_loaded)
{
	bool is_own = same(file->node, id), is_unloaded = same(file->stage, "read");

	if (!cause)
		return WEIGHTS_IN_USE;
	if (same(file->stage, "given"))
		return WEIGHTS_LACKING;
	if (!file->is_exact && (is_unloaded || same(file->misfit, "raised") ||
	                        (same(file->stage, "loaded") && is_own && !has_loaded)))
		return WEIGHTS_LACKING;
	if (is_own && same(file->misfit, "raised"))
		return WEIGHTS_REFUSED;
	if (cause->is_about_nothing && has_links(evidence, id))
		return WEIGHTS_FOUND_NOTHING;
	/* A library may have met what sets a stand-in's tensors apart. */
	bool is_about_file = cause->kind == CAUSE_REFUSAL ? !has_links(evidence, id) && cause->in_pack
	                                                  : cause->is_own_line || cause->topic == TOPIC_KEY;
	return is_own && is_unloaded && is_about_file && cause->in_pack ? WEIGHTS_REFUSED : WEIGHTS_IN_USE;
}

/* Other causes hold whatever the weights are. */
static bool
may_be_weights(const struct cause *cause)
{
	if (cause->kind == CAUSE_NEED)
		return cause->need == NEED_MODEL || cause->need == NEED_NETWORK;
	return (cause->kind == CAUSE_ACCIDENT && cause->topic != TOPIC_CALL) || cause->kind == CAUSE_REFUSAL;
}

struct own_weights
own_weights_of(const struct evidence *evidence, const char *id, const struct cause *cause, bool has_loaded)
{
	struct own_weights found = {0};

	if (!journal_has(evidence->witness, FACT_WEIGHTS))
		return found;
	json *feeders = prompt_upstream_of(evidence->graph, id);
	JOURNAL_EACH (file, evidence->witness) {
		if (!is_stand_in(file) || !json_has(feeders, file->node) ||
		    is_overtaken(evidence->witness, file, feeders))
			continue;
		enum weights_role role =
		    role_of(evidence, file, id, cause && may_be_weights(cause) ? cause : NULL, has_loaded);
		/* Another file that it lacked is no fault of this one. */
		if (cause && cause->kind == CAUSE_NEED && !same(file->stage, "given"))
			role = WEIGHTS_IN_USE;
		if (role >= found.role)
			found = (struct own_weights){role, file};
	}
	json_free(feeders);
	return found;
}

static bool
is_made_up_name(const struct fact *file)
{
	return starts_with(file->name, "ct-smoke");
}

const char *
own_weights_need(const struct fact *file)
{
	const char *what =
	    is_made_up_name(file) ? strf("a file in %s", path_parent(text_or(file->target, ""))) : file->name;

	return strf("weights of its own (%s%s%s)", what, file->why ? " " : "", text_or(file->why, ""));
}

const char *
own_weights_remedy(const struct fact *file)
{
	const char *target = text_or(file->target, file->name);
	bool is_on_hub = starts_with(target, "https://huggingface.co/");

	if (file->is_program)
		return strf("Such a file cannot be made up: give --models DIR with it%s",
		            is_on_hub ? ", or allow its download with [test] download_mb" : "");
	if (same(file->source, "outline") || same(file->source, "hub"))
		return "Give --models DIR with the real file";
	if (is_on_hub)
		return strf("Commit its outline: ct-outline %s", target);
	if (contains(target, "://"))
		return strf("Download %s, and commit its outline: ct-outline %s", target, file->name);
	return strf("Commit its outline: ct-outline ComfyUI/%s",
	            is_made_up_name(file) ? strf("%s/FILE", path_parent(target)) : target);
}

const char *
own_weights_source(const struct fact *file)
{
	if (same(file->source, "outline") || same(file->source, "hub"))
		return same(file->source, "hub") ? "its outline from the hub" : "the pack's outline";
	return strf("%s%s%s",
	            same(file->source, "family") ? "ComfyUI's network for its family" : "blank weights",
	            file->why ? ", as it " : "", text_or(file->why, ""));
}

void
judge_ignored_weights(const struct verdict_draft *draft, json *findings)
{
	JOURNAL_EACH (file, draft->evidence->witness) {
		if (file->is_exact && same(file->misfit, "ignored") &&
		    own_weights_is_last(draft->evidence->witness, file)) {
			struct place place = place_of_call(draft->evidence, file->node);
			finding_locate(
			    finding_add(findings, SEVERITY_WARNING, "weights-ignored",
			                "%s loaded none of %s, since no key of it is one of the network's",
			                text_or(verdict_draft_type(draft, file->node), "a node"), file->name),
			    place.file, place.line);
		}
	}
}
