/* ct-cover: check that the pack's workflows use all of its nodes. */
#include "base/text.h"
#include "cover/coverage.h"
#include "cover/uses.h"
#include "run/pack_files.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "run/step.h"

static json *
read_workflows(json *findings)
{
	json *uses = json_new_object();

	WORKFLOW_EACH (entry, plan()) {
		const char *path = job_path(entry->name, "workflow.json");
		json *workflow = json_load(path);
		if (entry->error)
			finding_add(findings, SEVERITY_WARNING, "workflow-unreadable", "not counted: %s",
			            entry->error);
		else if (!workflow && entry->format != WORKFLOW_OTHER)
			die(EXIT_USAGE, "cannot read %s; run ct-init again", path);
		uses_collect(uses, workflow, entry->format == WORKFLOW_API);
		json_free(workflow);
	}
	return uses;
}

/* Nodes that are exempt count neither way. */
static void
apply_threshold(const struct step *step, size_t count, size_t unused)
{
	size_t due = 0;

	FINDING_EACH (finding, step->findings)
		due += same(finding.rule, "unused-node");
	if (!due || !json_has(plan()->document, "coverage_threshold"))
		return;
	double percent = 100.0 * (double)(count - unused) / (double)(count - unused + due);
	double threshold = json_number(plan()->document, "coverage_threshold");
	if (threshold < 100)
		say("%.3g%% of the nodes are used, and [test.coverage] threshold is %g", percent, threshold);
	FINDING_EACH (finding, percent >= threshold ? step->findings : NULL) {
		if (same(finding.rule, "unused-node"))
			finding.severity = SEVERITY_WARNING;
		finding_save(&finding);
	}
}

int
main(int argc, char **argv)
{
	const struct cli_option options[] = {RUNDIR_OPTION, {0}};

	cli_parse(&(struct cli){"ct-cover", "", "Check that the pack's workflows use all of its nodes.", 0, 0,
	                        options},
	          argc, argv);
	struct step *step = step_begin(LEVEL_COVERAGE);
	struct coverage coverage = {pack_nodes_read(), read_workflows(step->findings), step->findings,
	                            json_set(step->facts, "unchecked", json_new_array())};
	size_t count = json_count(coverage.pack_nodes.nodes);
	struct list unused = coverage_of_nodes(&coverage);

	coverage_of_inputs(&coverage, plan()->coverage_inputs);
	json_set_string(step->facts, "nodes_from",
	                coverage.pack_nodes.registered ? "registration" : "source");
	json_set(step->facts, "unused", json_new_strings(&unused));
	step_apply_waivers();
	apply_threshold(step, count, unused.count);
	if (findings_sum_up(step->findings))
		return step_finish();
	if (json_count(coverage.open))
		return step_skip(json_as_string(json_at(coverage.open, 0)));
	if (count)
		say("%zu of %zu node%s used", count - unused.count, count, plural(count));
	else if (pack_has_scripts(plan()->pack.dir))
		return step_skip("the pack has scripts, and no nodes");
	else
		finding_add(
		    step->findings, SEVERITY_ERROR, "no-nodes",
		    "the pack has no nodes; give __init__.py a NODE_CLASS_MAPPINGS or a comfy_entrypoint");
	return step_finish();
}
