#include "job/gather.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/filename.h"
#include "base/text.h"
#include "job/outputs.h"
#include "judge/workflow.h"
#include "picture/flaw.h"
#include "run/installation.h"
#include "run/job.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "run/step.h"
#include "server/prompt.h"
#include "server/server.h"

#define HISTORY_SECONDS 60

static void
amend_outcome(struct evidence *evidence, const char *outcome, const char *detail)
{
	if (!same(json_string(evidence->watched, "outcome"), WATCH_FINISHED))
		return;
	json_set_string(evidence->watched, "outcome", outcome);
	json_set_string(evidence->watched, "detail", detail);
}

/* The prompt was seen to finish, yet its server is not there to be asked. */
static void
account_for_silence(struct evidence *evidence, const char *error)
{
	struct server server = server_await_exit();

	if (server.ending && same(server.boot, json_string(evidence->queued, "boot"))) {
		amend_outcome(evidence, WATCH_CRASHED, server.ending);
		server_halt();
	} else {
		amend_outcome(evidence, WATCH_LOST, strf("its history could not be fetched (%s)", error));
	}
}

static bool
may_have_history(const struct evidence *evidence)
{
	const char *outcome = json_string(evidence->watched, "outcome");

	return same(outcome, WATCH_FINISHED) ||
	       (same(outcome, WATCH_TIMEOUT) && !json_flag(evidence->watched, "deaf"));
}

static void
fetch_history(const char *workflow, struct evidence *evidence)
{
	struct server server = server_look();

	if (!may_have_history(evidence))
		return;
	if (!same(server.boot, json_string(evidence->queued, "boot"))) {
		amend_outcome(evidence, WATCH_LOST, "its server was stopped before ct-history ran");
		return;
	}
	struct reply reply = outputs_save_history(workflow, evidence->queued);
	if (reply.too_large)
		amend_outcome(evidence, WATCH_LOST, RESULTS_TOO_LARGE);
	else if (reply.outcome != HTTP_ANSWERED)
		account_for_silence(evidence, reply.error);
}

/* One that the config has made an error fails each workflow that has it, whether smoke ran or not. */
static json *
warnings_of(struct step_result step)
{
	json *warnings = json_new_array();

	FINDING_EACH (finding, json_extend(json_extend(json_new_array(), step.findings),
	                                   json_get(step.facts, "waived")))
		if (finding.is_old || (!finding.waiver && !json_includes(plan()->lint_error, finding.rule)))
			json_add(warnings, json_share(finding.document));
	return warnings;
}

static json *
findings_of_nodes(void)
{
	json *findings = json_new_array();

	for (enum level level = 0; level < plan_execution_level(); level++)
		JSON_EACH (finding, levels[level].runs_nodes ? warnings_of(step_load(level)) : NULL)
			json_add(findings, json_share(finding));
	return findings;
}

static struct evidence
load_evidence(const char *workflow, json *registration)
{
	struct buf log = {0};
	const char *protection = installation_of(rundir())->models_protection;
	struct evidence evidence = {
	    .graph = json_load(job_prompt_path(workflow)),
	    .supply = json_load(job_path(workflow, "supply.json")),
	    .queued = json_load(job_path(workflow, "queued.json")),
	    .watched = json_load(job_path(workflow, "watched.json")),
	    .events = json_load_lines(job_path(workflow, "events.ndjson")),
	    .witness = journal_load(json_load_lines(job_path(workflow, "witness.ndjson"))),
	    .output_classes = json_get(registration, "output_classes"),
	    .pack_nodes = json_get(registration, "nodes"),
	    .reported = findings_of_nodes(),
	    .pack = plan()->pack.name,
	    .timeout = plan()->timeout,
	    .refuses_writes = protection && !same(protection, "mounts"),
	    .attached = plan_is_attached(),
	    .has_gpu = plan()->cuda,
	};
	const char *prompt_id = json_string(evidence.queued, "prompt_id");

	if (!prompt_id)
		die(EXIT_USAGE, "%s has not been queued; run ct-queue first", workflow);
	if (!same(json_string(evidence.watched, "prompt_id"), prompt_id))
		die(EXIT_USAGE, "%s has not been watched to its end; run ct-watch first", workflow);
	file_read(job_log_path(workflow, ".log"), JSON_MAX_BYTES, &log);
	evidence.log = buf_text(&log);
	return evidence;
}

static void
note_flaws(const json *outputs)
{
	JSON_EACH (output, outputs) {
		enum file_kind kind = file_kind_of(json_string(output, "filename"));
		if (!json_string(output, "path") ||
		    (kind != FILE_PICTURE && kind != FILE_VIDEO && kind != FILE_SOUND))
			continue;
		const char *flaw = picture_flaw(run_path("%s", json_string(output, "path")));
		if (flaw)
			json_set_string(output, "flaw", flaw);
	}
}

/* ComfyUI wrote it as JSON, so if we cannot read it, that is a limit of ours. */
static void
load_history(const char *job, struct evidence *evidence)
{
	struct buf text = {0};
	char *error = NULL;

	if (!file_read(job_path(job, "history.json"), JSON_MAX_BYTES, &text))
		return;
	evidence->history =
	    json_get(json_parse(text.data, text.length, &error), json_string(evidence->queued, "prompt_id"));
	if (error)
		amend_outcome(evidence, WATCH_LOST, strf("ct cannot read its results (%s)", error));
	buf_free(&text);
}

static struct verdict
gather_prompt(const char *job, struct evidence *evidence)
{
	*evidence = load_evidence(job, step_need(LEVEL_REGISTRATION));
	if (!file_exists(job_path(job, "history.json")))
		fetch_history(job, evidence);
	load_history(job, evidence);
	const json *saved = outputs_of_job(job, evidence->queued, evidence->history);
	evidence->outputs = json_get(saved, "outputs");
	note_flaws(evidence->outputs);
	struct verdict verdict = judge_workflow(evidence);
	verdict.name = job;
	verdict.outputs = evidence->outputs;
	json_extend(verdict.findings, json_get(saved, "findings"));
	return verdict;
}

struct verdict
gather_verdict(const char *job, struct evidence *evidence)
{
	struct verdict verdict = gather_prompt(job, evidence);
	struct list names = json_strings(json_get(evidence->watched, "parts"));
	struct verdict *parts = allocate((names.count + 1) * sizeof(*parts));

	for (size_t i = 0; i < names.count; i++)
		parts[i] = gather_prompt(names.items[i], &(struct evidence){0});
	judge_parts(&verdict, parts, names.count);
	return verdict;
}

struct verdict
gather_forecast(const char *workflow, json **history_entry)
{
	struct evidence evidence = load_evidence(workflow, step_need(LEVEL_REGISTRATION));
	const char *url = json_string(evidence.queued, "url"),
	           *id = json_string(evidence.queued, "prompt_id");

	*history_entry = may_have_history(&evidence)
	                     ? json_get(http_json(prompt_history(url, id, clock_now() + HISTORY_SECONDS)), id)
	                     : NULL;
	evidence.history = *history_entry;
	return judge_workflow(&evidence);
}
