#include "diff/level.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "diff/behaviour.h"
#include "diff/change.h"
#include "diff/changed_lines.h"
#include "picture/pixels.h"
#include "picture/sheet.h"
#include "report/lines.h"
#include "run/lines.h"
#include "run/old_side.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "run/step.h"

#define FOLDER "since"
#define MOST_ROWS 12

/* Those that this run has so far, old or new. */
static json *
findings_so_far(void)
{
	json *findings = json_new_array();

	for (enum level level = 0; level < LEVEL_SINCE; level++) {
		struct step_result step = step_load(level);
		json_extend(json_extend(findings, step.findings), json_get(step.facts, "waived"));
	}
	WORKFLOW_EACH (workflow, plan()) {
		struct verdict verdict = verdict_of(workflow->name);
		json_extend(json_extend(findings, verdict.findings), verdict.waived);
	}
	return findings;
}

static bool
is_known_error(const json *findings, struct finding regression)
{
	FINDING_EACH (finding, findings)
		if (finding.severity == SEVERITY_ERROR && !finding.is_old &&
		    regression.severity == SEVERITY_ERROR && same(finding.file, regression.file) &&
		    finding.line == regression.line)
			return true;
	return false;
}

/* Shards are joined, so each file is named for its finding. */
static void
add_finding(struct step *step, struct behaviour_change change, struct picture *sheet)
{
	struct finding finding = change.finding;
	const char *stem = strf(FOLDER "/%s", text_digest(finding.message, strlen(finding.message)));
	const char *node = json_as_string(json_at(finding.nodes, 0));
	struct picture row = {0};

	if (change.before && sheet_add_row(&row, change.before, change.after)) {
		pixels_save(run_path("%s", finding.picture = strf("%s.png", stem)), &row);
		if (json_count(json_get(step->facts, "pictured")) < MOST_ROWS &&
		    sheet_add_row(sheet, change.before, change.after))
			json_add_string(json_get(step->facts, "pictured"), node);
	}
	free(row.pixels);
	if (change.prompt)
		json_save(run_path("%s", finding.workflow = strf("%s.json", stem)), change.prompt);
	finding.rerun = finding.source ? plan_rerun_command("-W", plan_workflow(finding.source)->file)
	                               : plan_rerun_command("--node", node);
	finding.source = finding.source ? plan_workflow(finding.source)->file : NULL;
	finding_append(step->findings, finding);
}

static void
add_behaviour(struct step *step, const struct stored_run *old, const struct stored_run *new)
{
	struct behaviour_changes changes = behaviour_compare(old, new, strf("at %s", plan()->since.revision));
	const json *known = findings_so_far();
	struct picture sheet = {0};

	json_set(step->facts, "pictured", json_new_array());
	ITEM_EACH (struct behaviour_change, change, changes)
		if (!is_known_error(known, change->finding) &&
		    !is_known_error(step->findings, change->finding))
			add_finding(step, *change, &sheet);
	if (sheet.pixels)
		pixels_save(run_path(FOLDER "/changes.png"), &sheet);
	json_unite(json_get(step->facts, "unchecked"), changes.unchecked);
}

static void
add_breaking(struct step *step, const struct stored_run *old, const struct stored_run *new)
{
	json *changes = json_new_array();

	interface_compare(&old->interface, &new->interface, changes);
	JSON_EACH (change, changes)
		if (json_flag(change, "breaking"))
			finding_add(step->findings, SEVERITY_ERROR, "breaking-change", "%s",
			            change_describe(change));
}

/* A shard has met only some of them. */
static void
count_mended(struct step *step)
{
	json *old = findings_of_run(old_side_folder()), *now = findings_so_far();

	FINDING_EACH (finding, now)
		json_object_object_del(finding.document, "is_old");
	findings_match(old, now, NULL);
	if (!plan()->is_shard)
		json_set_number(step->facts, "mended", (double)json_count(old));
}

int
since_level_run(void)
{
	step_need(LEVEL_REGISTRATION);
	struct step *step = step_begin(LEVEL_SINCE);

	file_remove(run_path(FOLDER));
	if (!plan()->since.commit)
		return step_skip("there is no earlier revision to compare with");
	if (!old_side_is_there())
		die(EXIT_USAGE, "%s has not been tested; run ct-since --old-side after ct-install",
		    plan()->since.revision);
	struct stored_run old = stored_run_open(old_side_folder()), new = stored_run_open(rundir());
	json_set(step->facts, "unchecked", json_new_array());
	count_mended(step);
	lines_record();
	json_set(
	    step->facts, "lines_not_run",
	    changed_lines_not_run(plan()->pack.dir, plan()->since.commit, json_load(run_path(LINES_FILE))));
	if (!file_exists(run_path(LINES_FILE)))
		json_add_string(json_get(step->facts, "unchecked"),
		                "whether the changed lines ran, since no lines were measured");
	if (!old.interface.nodes || !new.interface.nodes)
		return step_skip(
		    strf("the pack fails its install or registration at %s, so there is nothing to compare",
		         plan()->since.revision));
	add_breaking(step, &old, &new);
	add_behaviour(step, &old, &new);
	return step_finish();
}
