#include "smoke/result.h"

#include "base/file.h"
#include "base/text.h"
#include "judge/smoke.h"
#include "judge/smoke_findings.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "smoke/generator.h"

#define LISTED_NODES 10

static void
remove_workflows(bool keeps_inputs)
{
	struct list earlier = folder_names(run_path("nodes"));

	LIST_EACH (name, earlier)
		if (!same(name, "input"))
			file_remove(run_path("nodes/%s", name));
	if (!keeps_inputs)
		file_remove(run_path("nodes"));
}

void
smoke_result_save_workflows(const struct smoke_verdict *verdict, const char *folder)
{
	FINDING_EACH (finding, verdict->findings) {
		if (!finding.case_id)
			continue;
		const char *stem = generator_file_stem(json_as_string(json_at(finding.nodes, 0))),
		           *path = NULL;
		for (int number = 1; !path || file_exists(run_path("%s", path)); number++)
			path = strf("%s/%s-%d.json", folder, stem, number);
		json_save(run_path("%s", path), json_get(verdict->prompts, finding.case_id));
		finding.rerun = plan_rerun_command("--node", json_as_string(json_at(finding.nodes, 0)));
		smoke_finding_complete(finding, path);
	}
}

static json *
describe_node(const struct node_verdict *node)
{
	json *record = json_new_object();

	json_set_string(record, "reason", node->reason);
	json_set_string(record, "why", node->why);
	json_set_flag(record, "on_stand_ins", node->ran && node->on_stand_ins);
	json_set(record, "stand_ins", json_extend(json_new_array(), node->stand_ins));
	json_set_number(record, "cases", (double)node->cases);
	json_set_number(record, "cases_left", (double)node->cases_left);
	json_set_string(record, "thumbnail", node->thumbnail);
	return record;
}

static void
note_unchecked(json *unchecked, const struct list *nodes, const char *what, const char *cause)
{
	if (nodes->count)
		json_add_string(unchecked, strf("%s %s: %s", what, list_abridge(nodes), cause));
}

/* Under --watch, of the nodes that an edit has touched. */
static bool
is_preview(const struct smoke_verdict *verdict)
{
	return verdict->pack.unchecked && !json_count(plan()->smoke.nodes);
}

void
smoke_result_describe_nodes(const struct smoke_verdict *verdict, json *facts, bool speaks)
{
	json *records = json_set(facts, "nodes", json_new_object());
	json *executed = json_set(facts, "executed_nodes", json_new_array());
	json *unchecked = json_set(facts, "unchecked", json_new_array());
	struct list cut = {0}, over_limit = {0}, unsampled = {0}, without_hub = {0};
	size_t cases = 0, idle = 0;

	VERDICT_EACH (node, verdict) {
		if (!node->has_line)
			continue;
		json_set(records, node->name, describe_node(node));
		cases += node->cases;
		if (node->ran)
			json_add_string(executed, node->name);
		else if (speaks && !same(node->reason, "failed") && (++idle <= LISTED_NODES || is_verbose()))
			say("  not run: %s %s [%s]", node->name, node->why, node->reason);
		if (node->ran && node->on_stand_ins)
			json_set_flag(facts, "on_stand_ins", true);
		if (node->cases_left || same(node->reason, "budget"))
			list_add(node->went_over ? &over_limit : &cut, node->name);
		JSON_EACH (file, node->stand_ins)
			if (json_flag(file, "without_hub") && !list_has(&without_hub, node->name))
				list_add(&without_hub, node->name);
		if (node->unsampled)
			list_add(&unsampled, node->name);
	}
	note_unchecked(unchecked, &cut, "cases of",
	               plan()->smoke.pdb
	                   ? "you quit the debugger"
	                   : strf("the %g s of [test.smoke] budget ran out", plan()->smoke.budget));
	note_unchecked(unchecked, &over_limit, "variations of",
	               "one crashed, or went past the limit of time or memory");
	note_unchecked(unchecked, &unsampled, "sampling with the results of", "no stand-in could");
	note_unchecked(unchecked, &without_hub, "the outlines of the files of",
	               plan()->offline ? "--offline keeps ct from the hub" : "the hub could not be reached");
	if (verdict->pack.unchecked)
		json_add_string(unchecked, verdict->pack.unchecked);
	if (idle > LISTED_NODES && !is_verbose())
		say("  and %zu more; the report lists them all", idle - LISTED_NODES);
	if (speaks)
		say("smoke ran %zu of %zu node%s, in %zu case%s", json_count(executed), json_count(records),
		    plural(json_count(records)), cases, plural(cases));
}

static const char *
what_is_missing(const struct smoke_verdict *verdict)
{
	size_t position = 0;

	if (!same(verdict->pack.name, plan()->pack.name))
		return "it is not of this pack";
	VERDICT_EACH (node, verdict) {
		bool is_due = !verdict->pack.unchecked && plan_shard_has(position++);
		if (!node->has_line && (is_due || node->cases))
			return strf("it has no line for %s", node->name);
	}
	return NULL;
}

static json *
without_errors_of_api(const json *findings)
{
	const json *of_api = step_load(LEVEL_API).findings;
	json *rest = json_new_array();

	FINDING_EACH (finding, findings)
		if (!findings_have_place(of_api, finding.file, finding.line, SEVERITY_ERROR))
			json_add(rest, json_share(finding.document));
	return rest;
}

int
smoke_result_publish(struct step *step)
{
	struct case_reader reader = {0};

	if (!file_read(run_path(CASE_FILE), CASE_FILE_MAX_BYTES, &reader.text))
		die(EXIT_TOOL, "cannot read %s/" CASE_FILE ":", rundir_name);
	struct smoke_verdict verdict = judge_smoke(&reader);
	const char *damage = reader.error ? reader.error : what_is_missing(&verdict);
	if (damage)
		die(EXIT_TOOL, "%s/" CASE_FILE " is damaged: %s", rundir_name, damage);
	remove_workflows(json_count(verdict.findings));
	smoke_result_save_workflows(&verdict, "nodes");
	step->findings = without_errors_of_api(verdict.findings);
	json_set_string(step->facts, "guard", verdict.pack.guard);
	step->is_preview = is_preview(&verdict);
	smoke_result_describe_nodes(&verdict, step->facts,
	                            !is_quiet() && (!summary_follows() || step->is_preview));
	if (verdict.unfit)
		die(EXIT_TOOL, "smoke %s", verdict.unfit);
	if (!json_count(json_get(step->facts, "executed_nodes")) && !findings_sum_up(step->findings))
		return step_skip("no node could run on this machine");
	return step_finish();
}
