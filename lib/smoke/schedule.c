#include "smoke/schedule.h"

#include <math.h>
#include <stdint.h>

#include "base/clock.h"
#include "base/text.h"
#include "judge/smoke_findings.h"
#include "run/plan.h"
#include "smoke/producers.h"
#include "smoke/variations.h"
#include "supply/family.h"

/* ComfyUI keeps only what the last prompt loaded, and another node may load other models. */
#define TURN_WITH_MODELS 8
/* Every node gets these before any gets the rest of a long list. */
#define FIRST_VARIATIONS 40
/* A node's first call may load much. Of what is left of the budget, it gets a share at most. */
#define FIRST_CALL_TIMEOUTS 6
#define FIRST_CALL_TIMEOUTS_WITH_MODELS 2 /* whose real size may keep it busy for hours */
#define FIRST_CALL_SHARE 0.25
#define VARIATION_SLOWDOWN 4

struct scheduled_node {
	struct node_record record;
	const struct node_verdict *verdict;
	bool uses_models;         /* in its plain graph */
	bool shares_model;        /* in the one that ran */
	struct settings_list due; /* to start with, and once it has run, to vary */
	size_t next;
	struct case_settings passed;
	struct generator generator; /* with which that ran */
};

static struct recorder *recorder;
static struct producers *producers;
static struct scheduled_node *nodes;
static size_t node_count;
static double deadline;
static json *ids; /* of the cases so far, as keys */

#define NODE_EACH(node) for (struct scheduled_node *node = nodes; node < nodes + node_count; node++)

/* Different settings may come to one prompt. */
static bool
is_new(const struct case_record *record)
{
	bool was_known = json_has(ids, record->id);

	json_set_flag(ids, record->id, true);
	return !was_known;
}

/* It grows with the node's first time, so that a slower machine loses no variations. */
static double
allowed_seconds(const struct scheduled_node *node, enum case_role role)
{
	double timeout = plan()->smoke.timeout;
	double wanted = role == CASE_PLAIN || role == CASE_FALLBACK
	                    ? (deadline - clock_now()) * FIRST_CALL_SHARE
	                    : node->verdict->seconds * VARIATION_SLOWDOWN;

	return fmax(timeout, ceil(fmin(wanted, timeout * (node->uses_models ? FIRST_CALL_TIMEOUTS_WITH_MODELS
	                                                                    : FIRST_CALL_TIMEOUTS))));
}

static void
run_control(const struct scheduled_node *node, struct case_graph graph, const char *id)
{
	struct case_record control = case_graph_record(&graph, CASE_CONTROL, id);

	control.node = node->record.node;
	control.on_empty_cache = !id;
	control.allowed_seconds =
	    id ? allowed_seconds(node, CASE_CONTROL) : allowed_seconds(node, CASE_PLAIN);
	if (is_new(&control)) {
		recorder_run(recorder, &control);
		recorder_add_case(recorder, &control);
	}
	case_graph_free(&graph);
}

/* Our small pictures, or a default of 0, may be all that a variation's value does not suit. */
static void
run_ample_controls(const struct scheduled_node *node, const struct case_graph *failed, const char *id)
{
	struct settings_list ample =
	    settings_more_ample(&node->generator, node->record.node, failed->settings);

	for (size_t i = 0; i < ample.count && !same(recorder->verdict.excused, id); i++)
		run_control(node, generator_build(&node->generator, node->record.node, ample.items[i]), id);
}

static bool
may_be_new_finding(const struct scheduled_node *node, const struct case_outcome *outcome,
                   const struct case_record *record)
{
	json *finding = outcome->end == CASE_UNDECLARED ? NULL : smoke_finding_of(outcome, record);
	bool is_new_finding = finding && !smoke_finding_like(recorder->verdict.findings, finding);

	json_free(finding);
	if (record->role != CASE_VARIATION && outcome->end == CASE_ACCIDENT)
		return outcome->topic != TOPIC_NETWORK &&
		       failed_start_yields_to(&node->verdict->start, outcome);
	return is_new_finding || (outcome->end == CASE_UNFIT && !recorder->verdict.unfit);
}

static struct case_outcome
run_case(const struct scheduled_node *node, struct case_graph *graph, enum case_role role)
{
	struct case_record record = case_graph_record(graph, role, NULL);

	if (!is_new(&record))
		return (struct case_outcome){.end = CASE_CACHED};
	record.allowed_seconds = allowed_seconds(node, role);
	struct case_outcome outcome = recorder_run(recorder, &record);

	/* A new finding has to happen twice, since an earlier node may have spoilt a model that both got. */
	if (may_be_new_finding(node, &outcome, &record)) {
		record.on_empty_cache = true;
		outcome = recorder_run(recorder, &record);
	}
	if (outcome.stage == STAGE_SAMPLING && (outcome.end == CASE_ACCIDENT || outcome.end == CASE_REFUSED))
		run_control(node, generator_build_sampling(&node->generator, graph->settings.family), NULL);
	if (outcome.end == CASE_ACCIDENT && record.varied)
		run_ample_controls(node, graph, record.id);
	recorder_add_case(recorder, &record);
	return outcome;
}

static void
try_to_start(struct scheduled_node *node)
{
	bool is_plain = node->next == 0, was_unsampled = node->verdict->unsampled;
	struct case_settings settings = node->due.items[node->next++];
	struct generator generator = producers_generator(producers, settings.family);

	for (int passed = 0; passed < settings.makers_passed; passed++)
		generator = generator_with_next_makers(&generator, node->record.node);
	struct case_graph graph = generator_build(&generator, node->record.node, settings);
	if (graph.lack && is_plain) {
		const char *why = producers_why_lost(producers, settings.family, graph.lacked_type);
		node->record.reason = same(graph.lack, NEVER_RUN) ? "no_outputs" : "needs";
		node->record.why = why ? why : strf("cannot be run: %s", graph.lack);
	}
	if (graph.lack)
		return;
	struct case_outcome outcome = run_case(node, &graph, is_plain ? CASE_PLAIN : CASE_FALLBACK);
	if (node->verdict->ran || (node->verdict->unsampled && !was_unsampled)) {
		node->passed = settings;
		node->passed.skips_sampling = node->verdict->unsampled;
		node->shares_model = graph.shares_model;
		node->generator = generator;
	} else if (outcome.end == CASE_UNFED && !settings.loader_on_next_file &&
	           producers_drop(producers, settings.family, outcome.culprit, outcome.words)) {
		node->next--;
	}
	/* Other pictures would not make its hooks fit the model. */
	while (outcome.stage == STAGE_SAMPLING && graph.has_models && node->next > 1 &&
	       node->next < node->due.count && same(node->due.items[node->next].family, settings.family))
		node->next++;
	case_graph_free(&graph);
}

static bool
has_more(const struct scheduled_node *node)
{
	return !node->record.reason && !node->verdict->reason && !node->verdict->went_over &&
	       node->next < node->due.count;
}

/* Family by family, since ComfyUI keeps the model of the last prompt. */
static void
start_nodes(bool with_models)
{
	JSON_EACH_KEY (family, row, families()) {
		NODE_EACH (node) {
			while (!node->verdict->ran && has_more(node) && (with_models || !node->uses_models) &&
			       same(node->due.items[node->next].family, family) && clock_now() < deadline)
				try_to_start(node);
		}
	}
}

/* A variation may differ in one thing only, so a node keeps the producers with which it ran. */
static void
renew_producers_of_open_sockets(struct scheduled_node *node)
{
	struct generator latest = producers_generator(producers, node->passed.family);
	struct case_graph then = generator_build(&node->generator, node->record.node, node->passed);
	struct case_graph now = generator_build(&latest, node->record.node, node->passed);

	if (!now.lack && json_object_equal(then.prompt, now.prompt))
		node->generator = latest;
	case_graph_free(&then);
	case_graph_free(&now);
}

static void
plan_variations(struct scheduled_node *node)
{
	bool ran = node->verdict->ran || node->verdict->unsampled;

	if (!ran && has_more(node)) {
		node->record.reason = "budget";
		node->record.why = "was not reached in time ([test.smoke] budget)";
	}
	if (ran)
		renew_producers_of_open_sockets(node);
	node->due = ran ? settings_to_vary(&node->generator, node->record.node, node->passed)
	                : (struct settings_list){0};
	node->next = 0;
}

/* In turns, so that the budget cuts evenly. NULL is for the nodes that do not share the family's model. */
static void
vary_nodes(const char *family, size_t most_each)
{
	for (bool any = true; any;) {
		any = false;
		NODE_EACH (node) {
			bool fits = node->shares_model ? same(node->passed.family, family) : !family;
			int turn = node->uses_models ? TURN_WITH_MODELS : 1;
			while (fits && turn-- && has_more(node) && node->next < most_each &&
			       clock_now() < deadline) {
				struct case_graph graph = generator_build(&node->generator, node->record.node,
				                                          node->due.items[node->next++]);
				run_case(node, &graph, CASE_VARIATION);
				case_graph_free(&graph);
				any = true;
			}
		}
	}
}

static void
vary_on_each_family(size_t most_each)
{
	vary_nodes(NULL, most_each);
	JSON_EACH_KEY (family, row, families())
		vary_nodes(family, most_each);
}

static void
choose_nodes(const struct list *named)
{
	struct list all = json_strings(recorder->verdict.pack.nodes);
	json *usable = json_new_array();

	node_count = 0;
	nodes = allocate((all.count + 1) * sizeof(*nodes));
	for (size_t i = 0; i < all.count; i++) {
		struct node_record record = recorder_excuse(recorder, all.items[i]);
		if (!record.reason)
			json_add_string(usable, record.node);
		if (named->count ? list_has(named, record.node) : plan_shard_has(i))
			nodes[node_count++] = (struct scheduled_node){
			    record, .verdict = smoke_verdict_on(&recorder->verdict, record.node)};
	}
	producers = producers_open(recorder->object_info, usable, plan()->smoke.inputs);
	NODE_EACH (node) {
		node->generator = producers_generator(producers, plain_settings.family);
		struct case_graph plain =
		    generator_build(&node->generator, node->record.node, plain_settings);
		node->uses_models = plain.has_models;
		case_graph_free(&plain);
		if (!node->record.reason)
			node->due = settings_to_start(&node->generator, node->record.node);
	}
}

void
schedule_run(struct recorder *opened, const struct list *named)
{
	recorder = opened;
	ids = json_new_object();
	deadline = clock_now() + plan()->smoke.budget;
	choose_nodes(named);
	start_nodes(false);
	start_nodes(true);
	NODE_EACH (node)
		plan_variations(node);
	vary_on_each_family(FIRST_VARIATIONS);
	vary_on_each_family(SIZE_MAX);
	NODE_EACH (node) {
		node->record.cases_left = (long)(node->due.count - node->next);
		recorder_add_node(recorder, node->record);
	}
}
