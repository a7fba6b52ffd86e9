#include "smoke/recorder.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/text.h"
#include "judge/case.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "run/simulated_gpu.h"
#include "run/step.h"
#include "server/guard.h"
#include "server/http.h"
#include "smoke/kept_outputs.h"
#include "smoke/runner.h"

#define SCHEMAS_SECONDS 120
#define MOST_REPEATS 8

static void
add_line(struct recorder *recorder, struct case_line line)
{
	char *text = case_line_text(&line);

	fprintf(recorder->file.stream, "%s\n", text);
	free(text);
	smoke_verdict_take(&recorder->verdict, &line);
}

struct recorder
recorder_open(const char *file, json *nodes, const char *unchecked)
{
	const char *url = runner_server();
	struct recorder recorder = {
	    url ? http_json(http_get(url, "/object_info", clock_now() + SCHEMAS_SECONDS)) : NULL,
	    smoke_verdict_open(), .cache_is_spoilt = false};

	if (url && !recorder.object_info)
		die(EXIT_TOOL, "the server no longer answers for /object_info");
	recorder.file = draft_open(run_path("%s", file));
	add_line(&recorder,
	         (struct case_line){LINE_PACK, .pack = {plan()->pack.name, guard_means(), nodes, plan()->cuda,
	                                                unchecked, simulated_gpu_is_due()}});
	return recorder;
}

struct node_record
recorder_excuse(const struct recorder *recorder, const char *node)
{
	static const json *instantiation;

	if (!instantiation)
		instantiation = step_load(LEVEL_INSTANTIATION).facts;
	if (json_includes(plan()->smoke.exclude, node))
		return (struct node_record){node, "excluded", .why = "is in [test.smoke] exclude"};
	if (json_includes(json_get(instantiation, "broken_nodes"), node))
		return (struct node_record){node, "failed", .why = "failed the instantiation level"};
	if (!json_includes(recorder->verdict.pack.nodes, node))
		return (struct node_record){node, "needs", .why = "is not among the pack's nodes"};
	if (!json_has(recorder->object_info, node))
		return (struct node_record){
		    node, "needs",
		    .why = "is not there without the secret variables, which this level withholds"};
	return (struct node_record){.node = node};
}

static struct case_outcome
run_and_judge(struct recorder *recorder, struct case_record *record)
{
	runner_run(record, recorder->object_info);
	/* The witness has put a stub where the node looked in vain, or will run its network whole. */
	for (int times = 0; times < MOST_REPEATS && journal_has(record->facts, FACT_WORTH_REPEATING); times++)
		runner_run(record, recorder->object_info);
	return judge_case(record, &recorder->verdict.pack);
}

/* What would be held against the node, or would keep it from counting as run. */
static bool
went_wrong(const struct case_outcome *outcome, const struct case_record *record)
{
	FINDING_EACH (finding, outcome->findings)
		if (!same(finding.rule, "server-changed"))
			return true;
	if (record->role == CASE_VARIATION && (outcome->end <= CASE_CACHED || outcome->end == CASE_REFUSED))
		return false;
	return outcome->end != CASE_RAN && outcome->end != CASE_NEEDS && outcome->end != CASE_UNDECLARED;
}

static struct case_outcome
run_on_untouched_server(struct recorder *recorder, struct case_record *record)
{
	json *others = runner_touched_by_others(record);
	struct case_outcome first = run_and_judge(recorder, record);

	if (!json_count(others) || !went_wrong(&first, record)) {
		json_free(others);
		return first;
	}
	trace("%s %s; trying a new server", record->node, text_or(first.words, "has a finding"));
	json_free(first.findings);
	runner_halt();
	struct case_outcome second = run_and_judge(recorder, record);
	if (second.end == CASE_RAN && first.end != CASE_RAN)
		record->failed_after = others;
	return second;
}

/* Once for each line, and also of a refusal. */
static void
show_traceback(const struct case_record *record, const struct case_outcome *outcome)
{
	static struct list shown;
	const char *place = strf("%s:%ld", text_or(outcome->place.file, ""), outcome->place.line);

	if (!outcome->traceback || !*outcome->traceback || list_has(&shown, place))
		return;
	list_add(&shown, place);
	say("%s, %s, %s", record->node, text_or(record->variation, "with plain inputs"),
	    text_or(outcome->words, "ran"));
	struct list lines = text_split(outcome->traceback, "\n");
	LIST_EACH (line, lines)
		say("  | %s", line);
}

struct case_outcome
recorder_run(struct recorder *recorder, struct case_record *record)
{
	struct node_verdict *node = smoke_verdict_on(&recorder->verdict, record->node);

	if (!plan()->smoke.pdb)
		show_progress("%s: %s", levels[step_in_hand()->level].name, record->node);
	record->on_empty_cache |= recorder->cache_is_spoilt;
	struct case_outcome outcome = run_on_untouched_server(recorder, record);
	recorder->cache_is_spoilt =
	    record->law == LAW_MODEL && law_suspicion(recorder->verdict.sound_cases, record).rule;
	FINDING_EACH (finding, outcome.findings)
		recorder->cache_is_spoilt |= same(finding.rule, "input-changed");
	json_free(outcome.findings);
	outcome.findings = NULL;
	/* An earlier node may have left its work, such as a compiler's, in the model. */
	if (!record->on_empty_cache &&
	    (outcome.end == CASE_CACHED || (outcome.end == CASE_GUARDED && record->family))) {
		record->on_empty_cache = true;
		return recorder_run(recorder, record);
	}
	if (outcome.end == CASE_RAN && !node->ran &&
	    (record->role == CASE_PLAIN || record->role == CASE_FALLBACK))
		node->thumbnail = smoke_keep_outputs(record);
	trace("%s, %s%s%s: %s (%.2f s)", record->node, text_or(record->variation, "plain"),
	      record->family ? ", on " : "", text_or(record->family, ""), text_or(outcome.words, "ran"),
	      record->seconds);
	if (json_count(plan()->smoke.nodes))
		show_traceback(record, &outcome);
	return outcome;
}

void
recorder_add_case(struct recorder *recorder, struct case_record *record)
{
	add_line(recorder, (struct case_line){LINE_CASE, .smoke_case = *record});
	runner_forget(record);
}

void
recorder_add_node(struct recorder *recorder, struct node_record record)
{
	record.thumbnail = smoke_verdict_on(&recorder->verdict, record.node)->thumbnail;
	add_line(recorder, (struct case_line){LINE_NODE, .node = record});
}
