#include "smoke/schedule.h"

#include <math.h>
#include <stdint.h>

#include "base/clock.h"
#include "base/text.h"
#include "run/plan.h"
#include "smoke/confirming.h"
#include "smoke/exploration.h"
#include "smoke/fallbacks.h"
#include "smoke/old_cases.h"
#include "smoke/producers.h"
#include "smoke/runner.h"
#include "smoke/script_values.h"
#include "supply/families.h"

/* ComfyUI keeps only what the last prompt loaded, and another node may load other models. */
#define TURN_WITH_MODELS 8
/* Every node gets these before any gets the rest of a long list. */
#define FIRST_VARIATIONS 40

struct scheduled_node {
	struct node_record record;
	struct tested_node tested; /* with the generator with which it ran */
	const struct node_verdict *verdict;
	struct settings_list starts;
	size_t next_start;
	struct case_settings passed;
	struct case_record first; /* the case in which it did */
	bool shares_model;        /* in that */
	bool has_weights;         /* real ones or stand-ins */
	struct exploration *exploration;
	size_t variations;
};

static struct recorder *recorder;
static struct producers *producers;
static struct scheduled_node *nodes;
static size_t node_count;
static double deadline;

#define NODE_EACH(node) for (struct scheduled_node *node = nodes; node < nodes + node_count; node++)

static bool
has_time(void)
{
	return clock_now() < deadline && !runner_debugger_was_quit();
}

static struct case_record
keep_whole(const struct case_record *record)
{
	struct case_record kept = case_record_keep(record);

	kept.facts = journal_load(json_share(record->facts.lines));
	kept.lines = json_share(record->lines);
	kept.uses = json_share(record->uses);
	return kept;
}

static void
try_to_start(struct scheduled_node *node)
{
	bool is_plain = node->next_start == 0, was_unsampled = node->verdict->unsampled;
	struct case_settings settings = node->starts.items[node->next_start++];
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
	struct case_record record;
	struct case_outcome outcome =
	    confirming_run(&node->tested, &graph, is_plain ? CASE_PLAIN : CASE_FALLBACK, &record);
	struct case_record seen = outcome.end <= CASE_UNUSED ? keep_whole(&record) : record;
	if (record.id)
		recorder_add_case(recorder, &record);
	if (node->verdict->ran || (node->verdict->unsampled && !was_unsampled)) {
		node->first = seen;
		node->passed = settings;
		node->passed.skips_sampling = node->verdict->unsampled;
		node->shares_model = graph.shares_model;
		node->has_weights = node->verdict->on_stand_ins || graph.has_own_loader;
		node->tested.generator = generator;
	} else if (outcome.end == CASE_UNFED && !settings.loader_on_next_file &&
	           producers_drop(producers, settings.family, outcome.culprit, outcome.words)) {
		node->next_start--;
	}
	/* Other pictures would not make its hooks fit the model. */
	while (outcome.stage == STAGE_SAMPLING && graph.has_models && node->next_start > 1 &&
	       node->next_start < node->starts.count &&
	       same(node->starts.items[node->next_start].family, settings.family))
		node->next_start++;
	case_graph_free(&graph);
}

static bool
may_go_on(const struct scheduled_node *node)
{
	return !node->record.reason && !node->verdict->reason && !node->verdict->went_over;
}

static bool
has_more_starts(const struct scheduled_node *node)
{
	return may_go_on(node) && !node->verdict->ran && node->next_start < node->starts.count;
}

/* Family by family, since ComfyUI keeps the model of the last prompt. */
static void
start_nodes(bool with_models)
{
	JSON_EACH_KEY (family, row, families()) {
		NODE_EACH (node) {
			while (has_more_starts(node) && (with_models || !node->tested.uses_models) &&
			       same(node->starts.items[node->next_start].family, family) && has_time())
				try_to_start(node);
		}
	}
}

/* A variation may differ in one thing only, so a node keeps the producers with which it ran. */
static void
renew_producers_of_open_sockets(struct scheduled_node *node)
{
	struct generator latest = producers_generator(producers, node->passed.family);
	struct case_graph then = generator_build(&node->tested.generator, node->record.node, node->passed);
	struct case_graph now = generator_build(&latest, node->record.node, node->passed);

	if (!now.lack && json_object_equal(then.prompt, now.prompt))
		node->tested.generator = latest;
	case_graph_free(&then);
	case_graph_free(&now);
}

static void
plan_variations(void)
{
	struct list started = {0};

	NODE_EACH (node) {
		if (node->verdict->ran || node->verdict->unsampled) {
			renew_producers_of_open_sockets(node);
			node->exploration = exploration_open(&node->tested.generator, node->passed,
			                                     &node->first, node->has_weights);
			list_add(&started, node->record.node);
		} else if (has_more_starts(node)) {
			node->record.reason = "budget";
			node->record.why = plan()->smoke.pdb
			                       ? "was not reached before you quit"
			                       : "was not reached in time ([test.smoke] budget)";
		}
	}
	const json *sent = has_time() ? script_values(recorder->object_info, started) : NULL;
	NODE_EACH (node)
		if (node->exploration)
			exploration_add_script(node->exploration, json_get(sent, node->record.node));
}

static void
vary(struct scheduled_node *node, struct case_settings settings)
{
	struct case_graph graph = generator_build(&node->tested.generator, node->record.node, settings);
	struct case_record record = {0};
	struct case_outcome outcome = graph.lack
	                                  ? (struct case_outcome){0}
	                                  : confirming_run(&node->tested, &graph, CASE_VARIATION, &record);

	node->variations++;
	if (record.id && exploration_take(node->exploration, &graph, &record, outcome.end))
		recorder_add_case(recorder, &record);
	else if (record.id)
		confirming_forget(&node->tested, &record);
	case_graph_free(&graph);
}

/* In turns, so that the budget cuts evenly. NULL is for the nodes that do not share the family's model. */
static void
vary_nodes(const char *family, size_t most_each)
{
	for (bool any = true; any;) {
		any = false;
		NODE_EACH (node) {
			bool fits = node->exploration &&
			            (node->shares_model ? same(node->passed.family, family) : !family);
			int turn = node->tested.uses_models ? TURN_WITH_MODELS : 1;
			while (fits && turn-- && may_go_on(node) && node->variations < most_each &&
			       has_time() && exploration_peek(node->exploration)) {
				vary(node, exploration_next(node->exploration));
				any = true;
			}
		}
	}
}

/* Each case costs a load, so only the nodes that handled a model which is still there get one. */
static void
find_holders_of_models(void)
{
	const json *suspects = runner_release_models();

	NODE_EACH (node) {
		struct case_settings settings = node->passed;
		settings.law = LAW_FREED;
		if (node->exploration && may_go_on(node) && json_includes(suspects, node->record.node) &&
		    has_time())
			vary(node, settings);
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
	json *usable = json_new_array(), *ids = json_new_object();

	node_count = 0;
	nodes = allocate((all.count + 1) * sizeof(*nodes));
	for (size_t i = 0; i < all.count; i++) {
		struct node_record record = recorder_excuse(recorder, all.items[i]);
		if (!record.reason)
			json_add_string(usable, record.node);
		if (named->count ? list_has(named, record.node) : plan_shard_has(i))
			nodes[node_count++] = (struct scheduled_node){
			    record, .tested = {recorder, .ids = ids, .deadline = deadline}};
	}
	producers = producers_open(recorder->object_info, usable, plan()->smoke.inputs);
	NODE_EACH (node) {
		node->verdict = node->tested.verdict =
		    smoke_verdict_on(&recorder->verdict, node->record.node);
		node->tested.generator = producers_generator(producers, plain_settings.family);
		struct case_graph plain =
		    generator_build(&node->tested.generator, node->record.node, plain_settings);
		node->tested.uses_models = plain.has_models;
		case_graph_free(&plain);
		if (!node->record.reason)
			node->starts = settings_to_start(&node->tested.generator, node->record.node);
	}
}

double
schedule_deadline(double seconds)
{
	return plan()->smoke.pdb ? INFINITY : clock_now() + seconds;
}

void
schedule_run(struct recorder *opened, const struct list *named, double seconds, bool adds_old_cases)
{
	recorder = opened;
	deadline = schedule_deadline(seconds);
	choose_nodes(named);
	start_nodes(false);
	start_nodes(true);
	plan_variations();
	vary_on_each_family(FIRST_VARIATIONS);
	vary_on_each_family(SIZE_MAX);
	find_holders_of_models();
	struct list names = {0};
	NODE_EACH (node)
		list_add(&names, node->record.node);
	if (adds_old_cases)
		old_cases_run(recorder, &names, deadline);
	NODE_EACH (node) {
		node->record.cases_left =
		    (long)(node->verdict->old_cases_left +
		           (node->exploration ? exploration_left(node->exploration) : 0));
		recorder_add_node(recorder, node->record);
	}
}
