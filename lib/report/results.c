#include "report/results.h"

#include <string.h>

#include "base/file.h"
#include "base/home.h"
#include "base/proc.h"
#include "base/text.h"
#include "report/wording.h"
#include "run/finding.h"
#include "run/lines.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "run/waiver.h"

#define JQ_TIMEOUT_SECONDS 300

static json *
describe(const struct outcome *outcome)
{
	json *entry = json_new_object();

	json_set_string(entry, "status", status_name(outcome->status));
	fault_set(entry, outcome->fault);
	json_set_string(entry, "error", outcome->error);
	json_set(entry, "planned", json_share(outcome->planned));
	json_set(entry, "record", json_share(outcome->record));
	return entry;
}

static json *
describe_level(const struct outcome *outcome)
{
	const struct level_info *level = &levels[level_named(json_string(outcome->planned, "name"))];
	json *entry = describe(outcome);

	json_set_flag(entry, "runs_nodes", level->runs_nodes);
	json_set_flag(entry, "uses_server", level->needs != RESOURCE_NONE);
	return entry;
}

/* Pictures and diffs come after the verdict, so their findings can be waived but never fail. */
static json *
late_findings(json *findings, json *waived, const char *workflow)
{
	waivers_apply(findings, waived, workflow ? plan_workflow(workflow) : NULL, true);
	FINDING_EACH (finding, findings) {
		finding.severity = SEVERITY_WARNING;
		finding_save(&finding);
	}
	return json_share(findings);
}

static json *
describe_workflow(const struct outcome *outcome, json *waived)
{
	const char *name = json_string(outcome->planned, "name");
	json *entry = describe(outcome);

	json_set_string(entry, "rerun", plan_rerun_command("-W", json_string(outcome->planned, "file")));
	/* A picture with no verdict behind it is left over from an earlier try. */
	if (!outcome->record)
		return entry;
	json *shot = json_load(job_path(name, "shot.json"));
	const char *screenshot = json_string(shot, "screenshot");
	if (screenshot && file_exists(run_path("%s", screenshot)))
		json_set_string(entry, "screenshot", screenshot);
	json_set(entry, "shot_findings", late_findings(json_get(shot, "findings"), waived, name));
	json *recording = json_load(job_path(name, "video.json"));
	const char *video = json_string(recording, "video");
	if (video && file_exists(run_path("%s", video)))
		json_set_string(entry, "video", video);
	json_set(entry, "video_findings", late_findings(json_get(recording, "findings"), waived, name));
	return entry;
}

static void
gather_waived(const struct outcome *outcomes, size_t count, json *waived, json *met)
{
	for (const struct outcome *outcome = outcomes; outcome < outcomes + count; outcome++) {
		const json *record = outcome->record;
		FINDING_EACH (
		    finding,
		    json_get(json_has(record, "facts") ? json_get(record, "facts") : record, "waived")) {
			finding.of = json_string(outcome->planned, "name");
			finding_save(&finding);
			json_add(waived, json_share(finding.document));
		}
		/* A finding of several nodes stays until each has a waiver. */
		json_extend(met, json_get(record, "findings"));
	}
}

/* Only a whole run can tell. */
static json *
unused_waivers(const struct run_outcome *run, const json *waived, json *met)
{
	json *warnings = json_new_array();
	bool is_whole = !plan()->is_shard && !run->unfinished && !run->stopped &&
	                !plan_skips_made_up_cases() && !json_count(plan()->smoke.nodes);

	for (size_t i = 0; i < run->level_count; i++)
		is_whole &= run->levels[i].status == STATUS_FAIL || run->levels[i].record;
	if (is_whole)
		waivers_find_unused(json_extend(met, waived), warnings);
	JSON_EACH (warning, warnings)
		warn("warning: %s", json_as_string(warning));
	return warnings;
}

/* A warning of api gives way to the exception that a node raised there, which has a traceback. */
static void
drop_warnings_that_were_met(const struct run_outcome *run)
{
	json *raised = json_new_array(), *of_api = NULL, *rest = json_new_array();

	for (size_t i = 0; i < run->level_count; i++) {
		if (level_named(json_string(run->levels[i].planned, "name")) == LEVEL_API)
			of_api = run->levels[i].record;
		FINDING_EACH (finding, json_get(run->levels[i].record, "findings"))
			if (finding.traceback)
				json_add(raised, json_share(finding.document));
	}
	for (size_t i = 0; i < run->workflow_count; i++)
		if (run->workflows[i].status == STATUS_FAIL)
			json_add(raised, json_share(run->workflows[i].record));
	FINDING_EACH (finding, json_get(of_api, "findings"))
		if (finding.severity == SEVERITY_ERROR ||
		    !findings_have_place(raised, finding.file, finding.line, SEVERITY_WARNING))
			json_add(rest, json_share(finding.document));
	if (of_api)
		json_set(of_api, "findings", rest);
}

static json *
describe_run(const struct run_outcome *run)
{
	json *input = json_new_object();
	json *level_entries = json_set(input, "levels", json_new_array());
	json *workflow_entries = json_set(input, "workflows", json_new_array());
	json *waived = json_set(input, "waived", json_new_array()), *met = json_new_array();

	gather_waived(run->levels, run->level_count, waived, met);
	gather_waived(run->workflows, run->workflow_count, waived, met);
	drop_warnings_that_were_met(run);
	for (size_t i = 0; i < run->level_count; i++)
		json_add(level_entries, describe_level(&run->levels[i]));
	for (size_t i = 0; i < run->workflow_count; i++)
		json_add(workflow_entries, describe_workflow(&run->workflows[i], waived));
	json_set(input, "plan", json_share(plan()->document));
	json_free(late_findings(
	    json_get(json_set(input, "diff", json_load(run_path("diff.json"))), "findings"), waived, NULL));
	json_set(input, "unused_waivers", unused_waivers(run, waived, met));
	if (run->lines) {
		json *lines = json_set(input, "lines", json_new_object());
		json_set_number(lines, "ran", (double)lines_count(run->lines).ran);
		json_set_number(lines, "total", (double)lines_count(run->lines).total);
	}
	json_set_string(input, "run_url", environment("COMFY_TEST_RUN_URL"));
	fault_set(input, run->exit_code);
	json_set_flag(input, "unfinished", run->unfinished);
	json_set_flag(input, "nothing_ran", run->nothing_ran);
	json_set_string(input, "stopped", run->stopped);
	json_set(input, "troubles", json_share(run->troubles));
	return input;
}

json *
results_publish(const struct run_outcome *run)
{
	const char *input = json_text(describe_run(run));
	struct command jq = {.argv = WORDS(need_program("jq"), "-f", home_data("report/results.jq"))};
	struct capture capture = {.input = input, .input_length = strlen(input)};

	int status = proc_run(&jq, JQ_TIMEOUT_SECONDS, &capture);
	json *results = json_parse(capture.out.data, capture.out.length, NULL);
	if (status != 0 || !json_is_object(results))
		die(EXIT_TOOL, "cannot shape results.json: jq %s (%s); ct needs jq 1.6 or later",
		    capture.ending, text_last_lines(buf_text(&capture.err), 1));
	json_save(run_path("results.json"), wording_add(results));
	return results;
}

json *
results_load(const char *folder)
{
	json *results = json_load(strf("%s/results.json", folder));

	return json_is_object(results) ? wording_add(results) : NULL;
}
