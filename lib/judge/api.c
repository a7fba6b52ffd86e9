#include "judge/api.h"

#include <stdlib.h>
#include <string.h>

#include "base/record.h"
#include "base/text.h"
#include "graph/schema.h"
#include "run/finding.h"

/* What the editor gives a number that has no min or max. */
#define IMPLIED_MIN 0
#define IMPLIED_MAX 2048

static const char *const kinds[] = {
    [API_MISSING] = "missing",       [API_STANDARD] = "standard", [API_SYNTAX] = "syntax",
    [API_UNDEFINED] = "undefined",   [API_CALL] = "call",         [API_REPLACEMENT] = "replacement",
    [API_COMPARISON] = "comparison", [API_INPUT] = "input",       [API_UNMAPPED] = "unmapped",
};

/* clang-format off */
static const struct record_key keys[] = {
	ENUM_KEY(api_fact, kind, kinds), KEY(api_fact, file), KEY(api_fact, line), KEY(api_fact, name),
	KEY(api_fact, owner), KEY(api_fact, words), KEY(api_fact, defined_in), KEY(api_fact, caller),
	KEY(api_fact, parameter), KEY(api_fact, when), KEY(api_fact, node), KEY(api_fact, input), KEY(api_fact, text),
	KEY(api_fact, is_here), KEY(api_fact, is_in_newest), KEY(api_fact, history), {0},
};
/* clang-format on */

struct api_fact
api_fact_load(const json *document)
{
	struct api_fact fact = {.name = "", .words = NULL};

	record_load(document, keys, &fact);
	return fact;
}

/* It is certain to be met if a node does so each time it runs. */
static struct finding
in_code(const struct api_fact *fact, const char *rule, const char *message)
{
	return (struct finding){
	    rule, fact->node ? SEVERITY_ERROR : SEVERITY_WARNING,
	    fact->node ? strf("%s, so %s fails whenever it runs", message, fact->node) : message, .line = 0};
}

static struct finding
warning(const char *rule, const char *message)
{
	return (struct finding){rule, SEVERITY_WARNING, message, .line = 0};
}

static struct finding
of_python(const struct api_evidence *evidence, const struct api_fact *fact)
{
	const char *what =
	    fact->kind == API_SYNTAX ? text_or(fact->words, "") : strf("it has no %s", fact->name);

	if (fact->is_in_newest)
		return warning("newer-python", strf("the pack admits Python %s, and needs a newer one: %s",
		                                    evidence->oldest_python, what));
	if (fact->kind == API_SYNTAX || fact->is_here)
		return (struct finding){0};
	return in_code(fact, "missing-name", strf("Python has no %s", fact->name));
}

static struct finding
of_replacement(const struct api_fact *fact)
{
	bool is_for_all = same(fact->when, "import");
	const char *start = strf(
	    "%s %s", same(fact->when, "subclass") ? "the override of" : "the replacement for", fact->name);

	if (!fact->words)
		return warning("replacement-misfit",
		               strf("%s takes no **kwargs, which ComfyUI passes on at %s", start,
		                    text_or(fact->caller, "")));
	return (struct finding){
	    "replacement-misfit", is_for_all ? SEVERITY_ERROR : SEVERITY_WARNING,
	    strf("%s cannot take ComfyUI's call at %s (%s)%s", start, text_or(fact->caller, ""), fact->words,
	         is_for_all ? "; it is installed at import, so other people's workflows break too" : ""),
	    .line = 0};
}

static struct finding
of_choice(const struct api_fact *fact, const struct input *input)
{
	struct list choices = json_strings(input->choices);
	const char *near = text_nearest(text_or(fact->text, ""), &choices);

	if (!same(input->type, "COMBO") || !choices.count || input_takes_several(input) ||
	    list_has(&choices, fact->text))
		return (struct finding){0};
	return warning("unknown-choice",
	               strf("%s compares %s with \"%s\", which is not one of its choices%s", fact->node,
	                    input->name, text_or(fact->text, ""), near ? strf("; \"%s\" is", near) : ""));
}

static struct finding
of_range(const struct api_fact *fact, const struct input *input)
{
	double value = json_number(input->options, "default");

	if ((!same(input->widget, "INT") && !same(input->widget, "FLOAT")) || input_is_forced(input))
		return (struct finding){0};
	if (!json_get(input->options, "max") && value >= IMPLIED_MAX)
		return warning(
		    "implied-range",
		    strf("%s of %s has the default %.15g and no max, so the editor allows at most %d",
		         input->name, fact->node, value, IMPLIED_MAX));
	if (!json_get(input->options, "min") && value < IMPLIED_MIN)
		return warning(
		    "implied-range",
		    strf("%s of %s has the default %.15g and no min, so the editor allows nothing below %d",
		         input->name, fact->node, value, IMPLIED_MIN));
	return (struct finding){0};
}

static struct finding
of_input(const struct api_evidence *evidence, const struct api_fact *fact)
{
	struct inputs inputs = schema_inputs(json_get(evidence->object_info, text_or(fact->node, "")));
	const struct input *input = schema_find(&inputs, text_or(fact->input, ""));
	struct finding finding = !input                    ? (struct finding){0}
	                         : fact->kind == API_INPUT ? of_range(fact, input)
	                                                   : of_choice(fact, input);

	free(inputs.items);
	return finding;
}

/* It has no rule if the fact is no fault. */
static struct finding
finding_for(const struct api_evidence *evidence, const struct api_fact *fact)
{
	switch (fact->kind) {
	case API_MISSING:
		return in_code(fact, "missing-name",
		               strf("%s has no %s",
		                    same(fact->owner, "comfyui") ? "this ComfyUI" : "the installed library",
		                    fact->name));
	case API_STANDARD:
	case API_SYNTAX:
		return of_python(evidence, fact);
	case API_UNDEFINED:
		return in_code(fact, "undefined-name", strf("%s is not defined", fact->name));
	case API_CALL:
		return in_code(
		    fact, "call-misfit",
		    strf("the call does not fit ComfyUI's %s (%s)", fact->name, text_or(fact->words, "")));
	case API_REPLACEMENT:
		return of_replacement(fact);
	case API_COMPARISON:
	case API_INPUT:
		return of_input(evidence, fact);
	case API_UNMAPPED:
		return warning("unmapped-node",
		               strf("%s has a display name, and is not in NODE_CLASS_MAPPINGS", fact->name));
	default:
		return (struct finding){0};
	}
}

static bool
is_said(const json *findings, struct finding finding)
{
	FINDING_EACH (earlier, findings)
		if (same(earlier.file, finding.file) && same(earlier.rule, finding.rule) &&
		    earlier.severity >= finding.severity &&
		    (earlier.line == finding.line || same(earlier.message, finding.message)))
			return true;
	return false;
}

static const char *
last_part(const char *name)
{
	return strrchr(name, '.') ? strrchr(name, '.') + 1 : name;
}

/* An import may span lines, and lack several names. */
static bool
has_stopped_load(const struct api_evidence *evidence, const struct api_fact *fact)
{
	FINDING_EACH (earlier, evidence->reported)
		if (earlier.severity == SEVERITY_ERROR && same(earlier.file, fact->file) &&
		    (fact->kind == API_MISSING ? contains(earlier.message, strf("%s'", last_part(fact->name)))
		                               : earlier.line == fact->line))
			return true;
	return false;
}

void
judge_api(const struct api_evidence *evidence, json *findings)
{
	JSON_EACH (document, evidence->facts) {
		struct api_fact fact = api_fact_load(document);
		struct finding finding = finding_for(evidence, &fact);
		/* Registration has said that, but not since when. */
		if (!finding.rule || (has_stopped_load(evidence, &fact) && !fact.history))
			continue;
		finding.file = fact.file;
		finding.line = fact.line;
		if (has_stopped_load(evidence, &fact))
			finding.message = strf("%s: %s", fact.name, fact.history);
		else if (fact.history)
			finding.message = strf("%s. %s", finding.message, fact.history);
		if (!is_said(findings, finding))
			finding_append(findings, finding);
	}
}
