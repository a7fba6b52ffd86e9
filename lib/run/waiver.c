#include "run/waiver.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"
#include "run/finding.h"
#include "run/old_side.h"
#include "run/plan.h"

static bool
is_in_name(char character)
{
	return isalnum((unsigned char)character) || character == '_';
}

/* Smoke and editor list a finding's nodes. Other levels name the node in the message. */
static bool
concerns_node(struct finding finding, const char *node)
{
	if (finding.nodes)
		return json_includes(finding.nodes, node);
	for (const char *at = finding.message; (at = strstr(at, node)); at++)
		if ((at == finding.message || !is_in_name(at[-1])) && !is_in_name(at[strlen(node)]))
			return true;
	return false;
}

static const struct planned_workflow *
workflow_of(struct finding finding)
{
	const char *file = text_or(finding.source, finding.file);

	WORKFLOW_EACH (workflow, plan())
		if (same(workflow->file, file))
			return workflow;
	return NULL;
}

static bool
applies(const json *waiver, struct finding finding, const struct planned_workflow *workflow)
{
	if (!same(json_string(waiver, "rule"), finding.rule))
		return false;
	if (json_has(waiver, "workflows"))
		return workflow && json_includes(json_get(waiver, "workflows"), workflow->name);
	return !json_has(waiver, "node") || concerns_node(finding, json_string(waiver, "node"));
}

/* The waivers that apply are added to names. A finding of several nodes needs one for each. */
static bool
is_waived(struct finding finding, const struct planned_workflow *workflow, json *names)
{
	size_t nodes = 0;
	bool is_covered = false;

	JSON_EACH (waiver, json_get(plan()->document, "waivers")) {
		if (!applies(waiver, finding, workflow))
			continue;
		json_add_string(names, json_string(waiver, "name"));
		nodes += json_has(waiver, "node");
		is_covered |= !json_has(waiver, "node") || nodes >= json_count(finding.nodes);
	}
	return is_covered;
}

/* Of a level's finding about a workflow, whose own verdict has the last word. */
static const char *
excuse_of(struct finding finding, const struct planned_workflow *workflow)
{
	const char *broken = workflow ? json_string(workflow->expect, "broken") : NULL;

	if (!workflow || finding.severity != SEVERITY_ERROR)
		return NULL;
	if (json_flag(workflow->document, "excluded"))
		return strf("the config leaves %s out", workflow->name);
	return broken ? strf("%s is marked as broken: %s", workflow->name, broken) : NULL;
}

static void
mark(json *findings, const struct planned_workflow *workflow)
{
	FINDING_EACH (finding, findings) {
		const struct planned_workflow *subject = workflow ? workflow : workflow_of(finding);
		json *names = json_new_array();
		if (json_includes(plan()->lint_error, finding.rule))
			finding.severity = SEVERITY_ERROR;
		else if (json_includes(plan()->lint_warning, finding.rule))
			finding.severity = SEVERITY_WARNING;
		if (is_waived(finding, subject, names) && !finding.waiver)
			finding.waiver = json_as_string(json_at(names, 0));
		if (!finding.waiver && !workflow)
			finding.waiver = excuse_of(finding, subject);
		if (json_count(names))
			finding.waivers_met = names;
		finding_save(&finding);
		json_free(names);
	}
}

static void
move_waived(json *findings, json *waived)
{
	for (size_t i = 0; i < json_count(findings);) {
		if (finding_load(json_at(findings, i)).waiver) {
			json_add(waived, json_share(json_at(findings, i)));
			json_object_array_del_idx(findings, i, 1);
		} else {
			i++;
		}
	}
}

void
waivers_apply(json *findings, json *waived, const struct planned_workflow *workflow, bool excuses_old_errors)
{
	mark(findings, workflow);
	move_waived(findings, waived);
	if (!excuses_old_errors && findings_sum_up(findings))
		return;
	old_side_excuse(findings, workflow ? workflow->name : NULL);
	move_waived(findings, waived);
}

bool
config_names_rule(const char *id)
{
	JSON_EACH (waiver, json_get(plan()->document, "waivers"))
		if (same(json_string(waiver, "rule"), id))
			return true;
	return json_includes(plan()->lint_error, id) || json_includes(plan()->lint_warning, id);
}

bool
rule_is_checked_by(const struct rule *rule, enum level level)
{
	return rule->level == level ||
	       (level == LEVEL_SYNTAX && !(plan()->levels & LEVEL_BIT(rule->level)) &&
	        any_word(same, rule->id, WORDS("autocast", "raw-layer", "empty-cache", "torch-load")) &&
	        config_names_rule(rule->id));
}

static bool
could_have_met(const json *waiver)
{
	const struct rule *rule = rule_named(json_string(waiver, "rule"));

	if (!rule)
		return true;
	if (starts_with(rule->id, "script-"))
		return plan()->levels & LEVELS_WITH(runs_scripts);
	return plan()->levels &
	       LEVEL_BIT(rule_is_checked_by(rule, LEVEL_SYNTAX) ? LEVEL_SYNTAX : rule->level);
}

void
waivers_find_unused(const json *waived, json *warnings)
{
	JSON_EACH (waiver, json_get(plan()->document, "waivers")) {
		bool was_met = false;
		FINDING_EACH (finding, waived)
			was_met |= json_includes(finding.waivers_met, json_string(waiver, "name"));
		if (!was_met && could_have_met(waiver))
			json_add_string(warnings,
			                strf("%s matches no finding of this run; correct or remove it",
			                     json_string(waiver, "name")));
	}
}
