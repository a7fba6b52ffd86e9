#include "diff/behaviour.h"

#include "base/file.h"
#include "base/text.h"
#include "expect/comparison.h"
#include "expect/output.h"
#include "graph/links.h"
#include "judge/case_changes.h"
#include "judge/summaries.h"
#include "run/step.h"

/* Rounding differs this much between processors and releases of torch. */
#define TOLERANCE_ELSEWHERE 0.005

struct comparing {
	const struct stored_run *old, *new;
	const char *then;
	double tolerance;
	struct case_changes of_cases;
	json *steady; /* as keys, the nodes that have run in smoke, and not differed from themselves */
	struct behaviour_changes changes;
};

static void
add(struct comparing *comparing, const char *node, struct behaviour_change change)
{
	struct behaviour_changes *changes = &comparing->changes;

	if (node)
		json_add_string(change.finding.nodes = json_new_array(), node);
	changes->items = reallocate(changes->items, (changes->count + 1) * sizeof(change));
	changes->items[changes->count++] = change;
}

static bool
take_pictures(const struct comparing *comparing, struct behaviour_change *change, const json *old,
              const json *new)
{
	for (size_t i = 0; i < json_count(old); i++) {
		const char *before = json_string(json_at(old, i), "picture"),
		           *after = json_string(json_at(new, i), "picture");
		if (!before || !after || !path_is_plain_name(before) || !path_is_plain_name(after) ||
		    !summaries_differ(json_at(old, i), json_at(new, i), comparing->tolerance))
			continue;
		change->before = strf("%s/" CASE_PICTURES "/%s", comparing->old->folder, before);
		change->after = strf("%s/" CASE_PICTURES "/%s", comparing->new->folder, after);
		return true;
	}
	return false;
}

static void
add_of_case(struct comparing *comparing, const struct case_change *of_case)
{
	const struct case_record *old = &of_case->old->record, *new = &of_case->new->record;
	const struct case_outcome *outcome = &of_case->new->outcome;
	const char *words =
	    of_case->is_regression
	        ? strf("ran %s, and now it %s", comparing->then, text_or(outcome->words, "does not"))
	        : strf("gives another result than %s: %s", comparing->then, of_case->difference);
	struct behaviour_change change = {
	    {of_case->is_regression ? "regression" : "output-changed",
	     of_case->is_regression ? SEVERITY_ERROR : SEVERITY_WARNING,
	     strf("%s, %s %s", text_or(new->variation, "with plain inputs"), new->node, words),
	     outcome->place.file, outcome->place.line, outcome->traceback, .case_id = new->id},
	    .prompt = new->prompt};

	if (!take_pictures(comparing, &change, old->outputs, new->outputs))
		take_pictures(comparing, &change, old->samplings, new->samplings);
	add(comparing, new->node, change);
}

static json *
load_of_job(const struct stored_run *run, const char *workflow, const char *file)
{
	return json_load(strf("%s/jobs/%s/%s", run->folder, workflow, file));
}

/* {id: summaries}, of the pack's nodes. */
static json *
results_of_nodes(const struct stored_run *run, const char *workflow)
{
	struct journal journal =
	    journal_load(json_load_lines(strf("%s/jobs/%s/witness.ndjson", run->folder, workflow)));
	json *results = json_new_object();

	JOURNAL_EACH (fact, journal)
		if (fact->kind == FACT_OUTPUTS && fact->node)
			json_set(results, fact->node, json_share(fact->data));
	return results;
}

struct compared_workflow {
	const char *name;
	const json *prompt, *before, *after;
};

static const char *
difference_at(const struct comparing *comparing, const struct compared_workflow *workflow, const char *id)
{
	return summaries_difference(json_get(workflow->before, id), json_get(workflow->after, id),
	                            comparing->tolerance);
}

static bool
hides_result(const json *summaries)
{
	JSON_EACH (summary, summaries)
		if (json_has(summary, "class") || json_has(summary, "members"))
			return true;
	return !json_count(summaries);
}

/* The types of the pack's nodes, up to this one, that may have changed what it gives; none if smoke has told.
 */
static struct list
suspects_up_to(const struct comparing *comparing, const struct compared_workflow *workflow, const char *last)
{
	const json *upstream = prompt_upstream_of(workflow->prompt, last);
	struct list hiding = {0};
	const char *first = NULL;

	/* They are in the order in which they ran. */
	JSON_EACH_KEY (id, summaries, workflow->after) {
		const char *type = json_has(upstream, id) ? prompt_type(workflow->prompt, id) : NULL;
		if (type && (json_has(comparing->of_cases.changed, type) ||
		             json_has(comparing->of_cases.unsteady, type)))
			return (struct list){0};
		if (type && !first && difference_at(comparing, workflow, id))
			first = type;
		if (type && !first && hides_result(summaries) && !list_has(&hiding, type))
			list_add(&hiding, type);
	}
	if (first) {
		hiding = (struct list){0};
		list_add(&hiding, first);
	}
	return hiding;
}

/* A workflow runs only once on each side. A seed below 0 asks for a random one. */
static bool
may_be_random(const struct comparing *comparing, const struct compared_workflow *workflow, const char *last)
{
	JSON_EACH_KEY (id, flag, prompt_upstream_of(workflow->prompt, last))
		if (json_has(workflow->after, id) &&
		    (!json_has(comparing->steady, text_or(prompt_type(workflow->prompt, id), "")) ||
		     json_number(prompt_inputs(workflow->prompt, id), "seed") < 0))
			return true;
	return false;
}

static void
add_of_workflow(struct comparing *comparing, const struct compared_workflow *workflow, const char *id,
                struct behaviour_change change, const char *words)
{
	struct list suspects = suspects_up_to(comparing, workflow, id);

	if (!suspects.count)
		return;
	if (may_be_random(comparing, workflow, id)) {
		const char *note = strf(
		    "why the workflow %s gives another result: a node in it may be random", workflow->name);
		if (!json_includes(comparing->changes.unchecked, note))
			json_add_string(comparing->changes.unchecked, note);
		return;
	}
	change.finding = (struct finding){
	    "output-changed", SEVERITY_WARNING,
	    .message = strf("in the workflow %s, %s gives another result than %s: %s", workflow->name,
	                    list_join(&suspects, " or "), comparing->then, words),
	    .source = workflow->name};
	add(comparing, suspects.items[0], change);
	LIST_EACH (type, suspects)
		json_set(comparing->of_cases.changed, type, NULL);
}

/* The page may write the time into the name under which one of ComfyUI's nodes saves. */
static json *
prompt_without_file_names(const struct stored_run *run, const char *workflow, const json *of_pack)
{
	json *prompt = load_of_job(run, workflow, "prompt.json");

	JSON_EACH_KEY (id, node, prompt)
		if (!json_has(of_pack, id) && json_has(json_get(node, "inputs"), "filename_prefix"))
			json_object_object_del(json_get(node, "inputs"), "filename_prefix");
	return prompt;
}

static void
compare_results(struct comparing *comparing, const struct planned_workflow *planned,
                const struct verdict *old, const struct verdict *new)
{
	const char *name = planned->name;
	struct compared_workflow workflow = {name, load_of_job(comparing->new, name, "prompt.json"),
	                                     results_of_nodes(comparing->old, name),
	                                     results_of_nodes(comparing->new, name)};
	struct comparison how = {"old_side", comparing->old->folder, .expect = planned->expect};

	/* The page may have drawn a seed, or a node has a new widget. */
	if (!json_object_equal(prompt_without_file_names(comparing->new, name, workflow.after),
	                       prompt_without_file_names(comparing->old, name, workflow.after))) {
		json_add_string(comparing->changes.unchecked,
		                strf("the results of the workflow %s, whose prompt was another %s", name,
		                     comparing->then));
		return;
	}
	JSON_EACH (record, compare_outputs(&how, outputs_that_are_files(old), outputs_that_are_files(new),
	                                   json_new_array())) {
		const char *before =
		               json_string(output_counterpart(record, outputs_that_are_files(old)), "path"),
		           *after = json_string(record, "actual");
		struct behaviour_change change = {
		    .before = before && after ? strf("%s/%s", comparing->old->folder, before) : NULL,
		    .after = before && after ? strf("%s/%s", comparing->new->folder, after) : NULL};
		if (json_string(record, "mismatch") && json_string(record, "node"))
			add_of_workflow(comparing, &workflow, json_string(record, "node"), change,
			                json_string(record, "mismatch"));
	}
	JSON_EACH_KEY (id, summaries, workflow.after)
		if (difference_at(comparing, &workflow, id))
			add_of_workflow(comparing, &workflow, id, (struct behaviour_change){0},
			                difference_at(comparing, &workflow, id));
}

/* One that fails now says so itself. */
static void
compare_workflow(struct comparing *comparing, const struct planned_workflow *planned)
{
	struct verdict old = verdict_load(load_of_job(comparing->old, planned->name, "verdict.json"));
	struct verdict new = verdict_load(load_of_job(comparing->new, planned->name, "verdict.json"));
	struct ending now = new.ending;

	if (status_of(old.observed) == STATUS_PASS && status_of(new.observed) == STATUS_PASS)
		compare_results(comparing, planned, &old, &new);
	if (verdict_has_passed(&old) && now.status == STATUS_SKIPPED && now.reason != REASON_KNOWN_BROKEN)
		add(comparing, now.node_type,
		    (struct behaviour_change){
		        .finding = {"regression", SEVERITY_ERROR,
		                    strf("the workflow %s passed %s, and now it is skipped: %s",
		                         planned->name, comparing->then, text_or(now.error, "")),
		                    now.file, now.line, now.traceback, .source = planned->name}});
}

/* ComfyUI refuses the prompt, as the breaking change has foretold. */
static bool
follows_from_schema(const struct case_change *of_case, const json *of_schemas)
{
	const struct judged_case *new = of_case->new;

	JSON_EACH (change, new->outcome.end == CASE_REFUSED && !new->outcome.traceback ? of_schemas : NULL)
		if (json_flag(change, "breaking") && same(json_string(change, "subject"), new->record.node))
			return true;
	return false;
}

static json *
cut_short(const struct stored_run *run)
{
	json *nodes = json_new_object();

	JSON_EACH_KEY (node, record, json_get(step_load_from(run->folder, LEVEL_SMOKE).facts, "nodes"))
		if (json_number(record, "cases_left") > 0 || same(json_string(record, "reason"), "budget"))
			json_set(nodes, node, NULL);
	return nodes;
}

static void
note_unchecked(struct comparing *comparing, const json *nodes, const char *why)
{
	struct list names = {0};

	JSON_EACH_KEY (node, unused, nodes)
		list_add(&names, node);
	if (names.count)
		json_add_string(comparing->changes.unchecked,
		                strf("the results of %s, %s", list_abridge(&names), why));
}

static bool
is_same_setting(const struct stored_run *old, const struct stored_run *new)
{
	return json_object_equal(old->install->packages_before, new->install->packages_before) &&
	       same(text_or(old->install->comfyui_commit, ""), text_or(new->install->comfyui_commit, "")) &&
	       same(old->plan->lane, new->plan->lane) &&
	       json_object_equal(json_get(json_get(old->plan->document, "hardware"), "cpu"),
	                         json_get(json_get(new->plan->document, "hardware"), "cpu"));
}

struct behaviour_changes
behaviour_compare(const struct stored_run *old, const struct stored_run *new, const char *then)
{
	struct judged_cases before = judged_cases_load(strf("%s/" CASE_FILE, old->folder)),
	                    after = judged_cases_load(strf("%s/" CASE_FILE, new->folder));
	struct comparing comparing = {old, new, then,
	                              .tolerance = is_same_setting(old, new) && !new->plan->cuda
	                                               ? TOLERANCE_EXACT
	                                               : TOLERANCE_ELSEWHERE};

	json *of_schemas = json_new_array();

	comparing.of_cases = case_changes_between(&before, &after, comparing.tolerance);
	comparing.steady = json_new_object();
	comparing.changes.unchecked = json_new_array();
	ITEM_EACH (struct judged_case, each, after)
		if (each->outcome.end == CASE_RAN &&
		    !json_has(comparing.of_cases.unsteady, each->record.node))
			json_set(comparing.steady, each->record.node, NULL);
	note_unchecked(&comparing, comparing.of_cases.unsteady, "which differ from run to run");
	note_unchecked(&comparing, cut_short(old), strf("some of whose cases were not run %s", then));
	interface_compare(&old->interface, &new->interface, of_schemas);
	ITEM_EACH (struct case_change, change, comparing.of_cases)
		if (!follows_from_schema(change, of_schemas))
			add_of_case(&comparing, change);
	WORKFLOW_EACH (workflow, new->plan)
		compare_workflow(&comparing, workflow);
	return comparing.changes;
}
