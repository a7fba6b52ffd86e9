#include "smoke/schedule.h"

#include <stdint.h>

#include "base/clock.h"
#include "base/text.h"
#include "run/plan.h"
#include "smoke/findings.h"
#include "smoke/kept_outputs.h"
#include "supply/family.h"

#define OTHER_FAMILIES 3
/* ComfyUI keeps only what the last prompt loaded, and another node may load other models. */
#define TURN_WITH_MODELS 8
/* Every node gets these before any gets the rest of a long list. */
#define FIRST_VARIATIONS 40

static const char *const reasons[] = {
    [TRIAL_CACHED] = "inconclusive",   [TRIAL_UNFED] = "needs",           [TRIAL_REFUSED] = "inconclusive",
    [TRIAL_ACCIDENT] = "inconclusive", [TRIAL_NEEDS] = "needs",           [TRIAL_UNDECLARED] = "needs",
    [TRIAL_GUARDED] = "guarded",       [TRIAL_OVER_LIMIT] = "over_limit", [TRIAL_UNAVOIDABLE] = "failed",
    [TRIAL_CRASHED] = "failed",
};

static struct trial_outcome
try_once(const struct schedule *schedule, struct smoked_node *node, const struct sketch *sketch)
{
	struct trial trial = trial_run(sketch, plan()->smoke.timeout);
	struct trial_outcome outcome = trial_judge(&trial, sketch, schedule->pack);

	if (outcome.end == TRIAL_RAN && !node->ran)
		node->thumbnail = smoke_keep_outputs(&trial, sketch, node->stem);
	trial_free(&trial);
	return outcome;
}

/* On an empty cache, since an earlier node may have spoilt a model that both were given. */
static struct trial_outcome
try_afresh(const struct schedule *schedule, struct smoked_node *node, const struct sketch *sketch)
{
	trial_forget_results();
	return try_once(schedule, node, sketch);
}

static bool
has_changed_input(const struct trial_outcome *outcome)
{
	JSON_EACH (finding, outcome->findings)
		if (same(json_string(finding, "rule"), "input-changed"))
			return true;
	return false;
}

/* Our small pictures, or a default of 0, may be all that a variation's value does not suit. */
static bool
runs_on_ample_inputs(const struct schedule *schedule, struct smoked_node *node, const struct sketch *failed)
{
	struct recipes recipes = recipes_more_ample(&node->generator, node->name, failed->recipe);
	bool runs = false;

	for (size_t i = 0; i < recipes.count && !runs; i++) {
		struct sketch sketch = generator_build(&node->generator, node->name, recipes.items[i]);
		runs = try_once(schedule, node, &sketch).end == TRIAL_RAN;
		sketch_free(&sketch);
	}
	return runs;
}

/* A new finding has to happen twice. */
static struct trial_outcome
try_recipe(const struct schedule *schedule, struct smoked_node *node, const struct sketch *sketch)
{
	double started = clock_now();
	struct trial_outcome outcome = try_once(schedule, node, sketch);

	/* An earlier node may have left its work, such as a compiler's, in the model. */
	if (outcome.end == TRIAL_CACHED || (outcome.end == TRIAL_GUARDED && sketch->has_models))
		outcome = try_afresh(schedule, node, sketch);
	json *finding = smoke_finding_of(&outcome, node->name, node->ran);
	if (finding && outcome.end != TRIAL_UNDECLARED && !smoke_finding_like(schedule->findings, finding)) {
		outcome = try_afresh(schedule, node, sketch);
	}
	if (finding && outcome.end == TRIAL_ACCIDENT && sketch->recipe.varied &&
	    runs_on_ample_inputs(schedule, node, sketch))
		outcome.end = TRIAL_REFUSED;
	json_free(finding);
	JSON_EACH (each, outcome.findings)
		smoke_finding_keep(schedule->findings, each, sketch, node->stem);
	if (has_changed_input(&outcome))
		trial_forget_results();
	node->tried++;
	trace("%s, %s%s%s: %s (%.2f s)", node->name, sketch->recipe.words ? sketch->recipe.words : "plain",
	      sketch->has_models ? ", on " : "", sketch->has_models ? sketch->recipe.family : "",
	      outcome.words ? outcome.words : "ran", clock_now() - started);
	return outcome;
}

static void
report(const struct schedule *schedule, const struct smoked_node *node, const struct trial_outcome *outcome,
       const struct sketch *sketch)
{
	json *finding = smoke_finding_of(outcome, node->name, node->ran);

	if (finding)
		smoke_finding_keep(schedule->findings, finding, sketch, node->stem);
	json_free(finding);
}

static void
give_up(struct smoked_node *node, const struct trial_outcome *outcome)
{
	node->reason = reasons[outcome->end];
	node->why = outcome->end == TRIAL_ACCIDENT || outcome->end == TRIAL_REFUSED
	                ? strf("was given made-up inputs, and %s", outcome->words)
	                : outcome->words;
	if (outcome->place.file && outcome->traceback && outcome->end != TRIAL_UNFED)
		node->why = strf("%s, at %s:%ld", node->why, outcome->place.file, outcome->place.line);
}

static void
accept_recipe(struct smoked_node *node, const struct sketch *sketch, bool is_sampled)
{
	node->passed = sketch->recipe;
	node->on_stand_ins = sketch->has_models;
	node->shares_model = sketch->shares_model;
	node->passed.skips_sampling = node->unsampled = !is_sampled;
	node->ran = is_sampled;
}

/* A hook that fits no family is broken, and so is one that does not fit the family that it is named for. */
static bool
is_final(struct smoked_node *node, const struct trial_outcome *outcome)
{
	if (outcome->end == TRIAL_UNAVOIDABLE && outcome->may_be_wrong_model)
		return family_of_node(node->generator.object_info, node->name).name ||
		       node->alike >= OTHER_FAMILIES;
	return outcome->end >= TRIAL_NEEDS && (node->next == 1 || outcome->end > TRIAL_NEEDS);
}

static void
try_to_start(struct schedule *schedule, struct smoked_node *node)
{
	struct recipe recipe = node->recipes.items[node->next++];
	struct generator generator = makers_generator(schedule->makers, recipe.family);
	struct sketch sketch = generator_build(&generator, node->name, recipe);

	if (sketch.lack && node->next == 1) {
		const char *why = makers_why_lost(schedule->makers, recipe.family, sketch.lacked_type);
		node->reason = "needs";
		node->why = why ? why : strf("cannot be fed: %s", sketch.lack);
	}
	if (sketch.lack)
		return;
	struct trial_outcome outcome = try_recipe(schedule, node, &sketch);
	if (node->next == 1)
		node->first = outcome;
	else if (!same(sketch.recipe.family, node->recipes.items[0].family))
		node->alike += same(outcome.words, node->first.words);
	if (outcome.end == TRIAL_RAN || (outcome.end == TRIAL_UNUSED && !node->unsampled)) {
		accept_recipe(node, &sketch, outcome.end == TRIAL_RAN || !sketch.has_models);
		node->generator = generator;
	} else if (outcome.end == TRIAL_UNFED &&
	           makers_drop(schedule->makers, recipe.family, outcome.culprit, outcome.words)) {
		node->next--;
	} else if (is_final(node, &outcome)) {
		report(schedule, node, &outcome, &sketch);
		give_up(node, &outcome);
		node->unsampled = false;
	}
	/* Other pictures would not make its hooks fit the model. */
	while (outcome.is_later && sketch.has_models && node->next > 1 && node->next < node->recipes.count &&
	       same(node->recipes.items[node->next].family, sketch.recipe.family))
		node->next++;
	sketch_free(&sketch);
}

static bool
has_more(const struct smoked_node *node)
{
	return node->is_due && !node->reason && node->next < node->recipes.count;
}

static bool
is_in_budget(const struct schedule *schedule, const struct smoked_node *node)
{
	show_progress("smoke: %s", node->name);
	return clock_now() < schedule->deadline;
}

/* Family by family, since ComfyUI keeps the model of the last prompt. */
static void
start_nodes(struct schedule *schedule)
{
	NODE_EACH (node, schedule)
		if (node->is_due && !node->reason)
			node->recipes = recipes_to_start(&node->generator, node->name);
	for (int pass = 0; pass < 2; pass++) {
		JSON_EACH_KEY (family, row, families()) {
			NODE_EACH (node, schedule) {
				while (!node->ran && has_more(node) && (pass || !node->uses_models) &&
				       same(node->recipes.items[node->next].family, family) &&
				       is_in_budget(schedule, node))
					try_to_start(schedule, node);
			}
		}
	}
}

/* A variation may differ in one thing only, so a node keeps the makers with which it ran. */
static void
renew_makers_of_open_sockets(const struct schedule *schedule, struct smoked_node *node)
{
	struct generator latest = makers_generator(schedule->makers, node->passed.family);
	struct sketch then = generator_build(&node->generator, node->name, node->passed);
	struct sketch now = generator_build(&latest, node->name, node->passed);

	if (!now.lack && json_object_equal(then.prompt, now.prompt))
		node->generator = latest;
	sketch_free(&then);
	sketch_free(&now);
}

static void
settle_start(const struct schedule *schedule, struct smoked_node *node)
{
	if (node->first.end == TRIAL_UNAVOIDABLE)
		node->first.end = TRIAL_ACCIDENT;
	node->ran |= node->unsampled;
	if (!node->ran && has_more(node)) {
		node->reason = "budget";
		node->why = "was not reached in time ([test.smoke] budget)";
	} else if (!node->ran && !node->reason) {
		give_up(node, &node->first);
		const char *unknown = family_of_node(node->generator.object_info, node->name).unknown;
		if (node->uses_models && unknown) {
			node->reason = "needs";
			node->why = strf("needs a %s model, for which ct has no stand-in", unknown);
		}
	}
	if (node->ran)
		renew_makers_of_open_sockets(schedule, node);
	node->recipes =
	    node->ran ? recipes_to_vary(&node->generator, node->name, node->passed) : (struct recipes){0};
	node->next = 0;
}

static void
try_variation(const struct schedule *schedule, struct smoked_node *node)
{
	struct sketch sketch =
	    generator_build(&node->generator, node->name, node->recipes.items[node->next++]);
	struct trial_outcome outcome = try_recipe(schedule, node, &sketch);

	report(schedule, node, &outcome, &sketch);
	/* Each of these costs a boot, so the node's other variations go with it. */
	if (outcome.end == TRIAL_OVER_LIMIT || outcome.end == TRIAL_CRASHED) {
		node->over_limit = node->recipes.count - node->next + (outcome.end == TRIAL_OVER_LIMIT);
		node->next = node->recipes.count;
	}
	json_free(outcome.findings);
	sketch_free(&sketch);
}

/* In turns, so that the budget cuts evenly. NULL is for the nodes that do not share the family's model. */
static void
vary_nodes(const struct schedule *schedule, const char *family, size_t most_each)
{
	for (bool any = true; any;) {
		any = false;
		NODE_EACH (node, schedule) {
			bool fits = node->shares_model ? same(node->passed.family, family) : !family;
			int turn = node->uses_models ? TURN_WITH_MODELS : 1;
			while (fits && turn-- && has_more(node) && node->next < most_each &&
			       is_in_budget(schedule, node)) {
				try_variation(schedule, node);
				any = true;
			}
		}
	}
}

static void
vary_on_each_family(const struct schedule *schedule, size_t most_each)
{
	vary_nodes(schedule, NULL, most_each);
	JSON_EACH_KEY (family, row, families())
		vary_nodes(schedule, family, most_each);
}

void
schedule_prepare(struct schedule *schedule)
{
	struct generator generator = makers_generator(schedule->makers, recipe_plain.family);

	NODE_EACH (node, schedule) {
		node->generator = generator;
		struct sketch plain = generator_build(&generator, node->name, recipe_plain);
		node->uses_models = plain.has_models;
		node->likely_cases =
		    plain.lack ? 0 : 1 + recipes_to_vary(&generator, node->name, recipe_plain).count;
		sketch_free(&plain);
	}
}

void
schedule_run(struct schedule *schedule)
{
	start_nodes(schedule);
	NODE_EACH (node, schedule)
		if (node->is_due)
			settle_start(schedule, node);
	vary_on_each_family(schedule, FIRST_VARIATIONS);
	vary_on_each_family(schedule, SIZE_MAX);
	NODE_EACH (node, schedule)
		if (node->is_due)
			node->cut = node->recipes.count - node->next;
}
