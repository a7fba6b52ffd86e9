#include "smoke/confirming.h"

#include <math.h>

#include "base/clock.h"
#include "base/text.h"
#include "judge/smoke_findings.h"
#include "judge/summaries.h"
#include "run/plan.h"
#include "smoke/fallbacks.h"
#include "smoke/runner.h"

/* A node's first call may load much. Of what is left of the budget, it gets a share at most. */
#define FIRST_CALL_TIMEOUTS 6
#define FIRST_CALL_TIMEOUTS_WITH_MODELS 2 /* whose real size may keep it busy for hours */
#define FIRST_CALL_SHARE 0.25
#define VARIATION_SLOWDOWN 4

/* Different settings may come to one prompt. */
static bool
is_new(json *ids, const struct case_record *record)
{
	bool was_known = json_has(ids, record->id);

	json_set_flag(ids, record->id, true);
	return !was_known;
}

void
confirming_forget(const struct tested_node *node, struct case_record *record)
{
	json_object_object_del(node->ids, record->id);
	runner_forget(record);
}

/* It grows with the node's first time, so that a slower machine loses no variations. */
static double
allowed_seconds(const struct tested_node *node, enum case_role role)
{
	double timeout = plan()->smoke.timeout;
	double wanted = role == CASE_PLAIN || role == CASE_FALLBACK
	                    ? (node->deadline - clock_now()) * FIRST_CALL_SHARE
	                    : node->verdict->seconds * VARIATION_SLOWDOWN;

	return fmax(timeout, ceil(fmin(wanted, timeout * (node->uses_models ? FIRST_CALL_TIMEOUTS_WITH_MODELS
	                                                                    : FIRST_CALL_TIMEOUTS))));
}

/* Returns the control's id. */
static const char *
run_control(const struct tested_node *node, struct case_graph graph, const char *of, bool on_empty_cache)
{
	struct case_record control = case_graph_record(&graph, CASE_CONTROL, of);

	control.node = node->verdict->name;
	control.on_empty_cache = on_empty_cache;
	control.allowed_seconds = allowed_seconds(node, of ? CASE_CONTROL : CASE_PLAIN);
	if (is_new(node->ids, &control)) {
		recorder_run(node->recorder, &control);
		recorder_add_case(node->recorder, &control);
	}
	case_graph_free(&graph);
	return control.id;
}

static const char *
sample_without_node(const struct tested_node *node, const char *family, int steps, bool on_empty_cache)
{
	return run_control(node, generator_build_sampling(&node->generator, family, steps), NULL,
	                   on_empty_cache);
}

/* Our small pictures, or a default of 0, may be all that a variation's value does not suit. */
static void
run_ample_controls(const struct tested_node *node, const struct case_graph *failed, const char *id)
{
	struct settings_list ample =
	    settings_more_ample(&node->generator, node->verdict->name, failed->settings);

	for (size_t i = 0; i < ample.count && !same(node->recorder->verdict.excused, id); i++)
		run_control(node, generator_build(&node->generator, node->verdict->name, ample.items[i]), id,
		            false);
}

static bool
may_be_new_finding(const struct tested_node *node, const struct case_outcome *outcome,
                   const struct case_record *record)
{
	json *finding = outcome->end == CASE_UNDECLARED ? NULL : smoke_finding_of(outcome, record);
	bool is_new_finding = finding && !smoke_finding_like(node->recorder->verdict.findings, finding);

	json_free(finding);
	if (record->role != CASE_VARIATION && outcome->end == CASE_ACCIDENT)
		return outcome->topic != TOPIC_NETWORK &&
		       failed_start_yields_to(&node->verdict->start, outcome);
	return is_new_finding || (outcome->end == CASE_UNFIT && !node->recorder->verdict.unfit);
}

/* A law is not held against a node whose results differ from run to run anyway. */
static struct case_outcome
run_twice_more(const struct tested_node *node, struct case_record *record)
{
	record->on_empty_cache = true;
	recorder_run(node->recorder, record);
	json *outputs = json_share(record->outputs), *samplings = json_share(record->samplings);
	struct case_outcome outcome = recorder_run(node->recorder, record);

	record->is_unsteady = summaries_differ(outputs, record->outputs, TOLERANCE_EXACT) ||
	                      summaries_differ(samplings, record->samplings, TOLERANCE_EXACT);
	json_free(outputs);
	json_free(samplings);
	return outcome;
}

struct case_outcome
confirming_run(const struct tested_node *node, struct case_graph *graph, enum case_role role,
               struct case_record *record)
{
	const char *family = graph->settings.family;

	*record = case_graph_record(graph, role, NULL);
	if (!is_new(node->ids, record)) {
		record->id = NULL;
		return (struct case_outcome){.end = CASE_CACHED};
	}
	if (record->law == LAW_MODEL) {
		json_add_string(record->compared,
		                sample_without_node(node, family, graph->settings.steps, true));
		json_add_string(record->compared,
		                sample_without_node(node, family, plain_settings.steps, false));
	}
	record->allowed_seconds = allowed_seconds(node, role);
	struct case_outcome outcome = recorder_run(node->recorder, record);
	if (outcome.end != CASE_RAN && graph->settings.parts.count)
		return outcome;
	/* A new finding has to happen twice, since an earlier node may have spoilt a model that both got. */
	if (may_be_new_finding(node, &outcome, record)) {
		record->on_empty_cache = true;
		outcome = recorder_run(node->recorder, record);
	}
	if (outcome.end == CASE_RAN && law_suspicion(node->recorder->verdict.sound_cases, record).rule)
		outcome = run_twice_more(node, record);
	if (outcome.stage == STAGE_SAMPLING && (outcome.end == CASE_ACCIDENT || outcome.end == CASE_REFUSED))
		sample_without_node(node, family, plain_settings.steps, true);
	if (outcome.end == CASE_ACCIDENT && record->varied && !record->varies_text)
		run_ample_controls(node, graph, record->id);
	return outcome;
}
