#include "report/wording.h"

#include "base/text.h"
#include "report/failure.h"
#include "report/left_out.h"
#include "report/outcome.h"
#include "run/level.h"
#include "run/lines.h"
#include "run/need.h"
#include "run/status.h"

/* An error is a failure that is not the pack's. */
enum state {
	STATE_FAIL,
	STATE_ERROR,
	STATE_BLOCKED,
	STATE_PARTIAL, /* only of a whole run */
	STATE_SIMULATED,
	STATE_STAND_INS,
	STATE_PASS,
	STATE_SKIPPED,
};

static const struct {
	const char *name, *label, *sign, *counted;
} states[] = {
    [STATE_FAIL] = {"fail", "Failed", "✕", "failed"},
    [STATE_ERROR] = {"error", "Error", "!", "error"},
    [STATE_BLOCKED] = {"blocked", "Not run", "–", "not run"},
    [STATE_PARTIAL] = {"partial", "Partly tested", "◐", "partly tested"},
    [STATE_SIMULATED] = {"simulated", "Passed on a simulated GPU", "✓", "passed on a simulated GPU"},
    [STATE_STAND_INS] = {"stand-ins", "Passed on stand-ins", "✓", "passed on stand-ins"},
    [STATE_PASS] = {"pass", "Passed", "✓", "passed"},
    [STATE_SKIPPED] = {"skipped", "Skipped", "–", "skipped"},
};

struct result {
	enum state state;
	const char *text, *cause;
	const char *badge; /* where it says more than the text */
};

static enum state
state_of(const json *entry)
{
	if (is_blocked(entry))
		return STATE_BLOCKED;
	if (has_status(entry, STATUS_PASS) && json_flag(entry, "on_simulated_gpu"))
		return STATE_SIMULATED;
	if (has_status(entry, STATUS_PASS))
		return json_flag(entry, "on_stand_ins") ? STATE_STAND_INS : STATE_PASS;
	if (has_status(entry, STATUS_SKIPPED))
		return STATE_SKIPPED;
	return is_packs_fault(entry) ? STATE_FAIL : STATE_ERROR;
}

/* "2 passed, 1 failed", or "none". */
static const char *
describe_counts(const json *results, const char *key)
{
	static const enum state order[] = {STATE_PASS,  STATE_STAND_INS, STATE_SIMULATED, STATE_FAIL,
	                                   STATE_ERROR, STATE_SKIPPED,   STATE_BLOCKED};
	size_t counts[COUNT(states)] = {0}, elsewhere = 0;
	struct list parts = {0};

	JSON_EACH (entry, json_get(results, key)) {
		if (is_in_other_shard(results, entry))
			elsewhere++;
		else
			counts[state_of(entry)]++;
	}
	for (const enum state *state = order; state < order + COUNT(order); state++)
		if (counts[*state])
			list_add(&parts, strf("%zu %s%s", counts[*state], states[*state].counted,
			                      *state == STATE_ERROR ? plural(counts[*state]) : ""));
	if (elsewhere)
		list_add(&parts, strf("%zu in other shards", elsewhere));
	return parts.count ? list_join(&parts, ", ") : "none";
}

/* "2 workflows passed", or NULL. A level that only served another does not count. */
static const char *
describe_passes(const json *entries, const char *noun)
{
	size_t count = 0;

	JSON_EACH (entry, entries)
		count += has_status(entry, STATUS_PASS) && !json_flag(entry, "implicit");
	return count ? strf("%zu %s%s passed", count, noun, plural(count)) : NULL;
}

static const json *
level_entry(const json *results, enum level level)
{
	JSON_EACH (entry, json_get(results, "levels"))
		if (level_named(json_string(entry, "name")) == level)
			return entry;
	return NULL;
}

static size_t
count_executed(const json *results)
{
	return json_count(json_get(results, "executed_nodes"));
}

/* Those that ComfyUI can run. */
static size_t
count_nodes(const json *results)
{
	size_t count = json_count(json_get(results, "nodes"));

	JSON_EACH (node, json_get(results, "node_results"))
		if (count > count_executed(results) && !json_flag(node, "ran_in_example"))
			count -= same(json_string(node, "reason"), NODE_HAS_NO_OUTPUTS);
	return count;
}

/* "3 of 4 nodes ran"; NULL when the pack has none, or did not load. */
static const char *
describe_nodes(const json *results)
{
	size_t count =
	    has_status(level_entry(results, LEVEL_REGISTRATION), STATUS_PASS) ? count_nodes(results) : 0;
	size_t simulated = 0;

	JSON_EACH (node, json_get(results, "node_results"))
		simulated += json_flag(node, "on_simulated_gpu");
	return count ? strf("%zu of %zu node%s ran%s%s", count_executed(results), count, plural(count),
	                    json_number(json_get(results, "shard"), "count") > 1 ? " in this shard" : "",
	                    simulated ? strf(", %zu only on a simulated GPU", simulated) : "")
	             : NULL;
}

static const char *
describe_lines(const json *results)
{
	const json *lines = json_get(results, "lines");
	struct line_count count = {(size_t)json_number(lines, "ran"), (size_t)json_number(lines, "total")};

	return count.total
	           ? strf("%zu%% ran (%zu of %zu statements)", lines_percent(count), count.ran, count.total)
	           : NULL;
}

static const char *
describe_since(const json *since)
{
	size_t old = json_count(json_get(since, "old"));

	if (!old && !json_get(since, "mended"))
		return NULL;
	return strf("%zu finding%s from before%s", old, plural(old),
	            json_get(since, "mended") ? strf(", and %.0f mended", json_number(since, "mended")) : "");
}

/* "a.py:3, 7; b.py:1" */
static const char *
describe_lines_not_run(const json *since)
{
	struct list files = {0};

	JSON_EACH_KEY (file, lines, json_get(since, "lines_not_run")) {
		struct list numbers = {0};
		JSON_EACH (line, lines)
			list_add(&numbers, json_text(line));
		list_add(&files, strf("%s:%s", file, list_abridge(&numbers)));
	}
	return files.count ? one_line(list_join(&files, "; ")) : NULL;
}

/* How little ran, unless every node did. */
static const char *
describe_shortfall(const json *results)
{
	if (!level_entry(results, LEVEL_REGISTRATION))
		return "no node ran";
	return count_executed(results) < count_nodes(results) ? describe_nodes(results) : NULL;
}

static bool
any_node_was_tried(const json *results)
{
	JSON_EACH (node, json_get(results, "node_results"))
		if (json_flag(node, "ran_in_smoke") || json_string(node, "reason"))
			return true;
	return false;
}

static struct result
result_of(const json *results)
{
	const char *stopped = json_string(results, "stopped"), *cause = stopped ? one_line(stopped) : NULL;
	const char *passes = describe_passes(json_get(results, "workflows"), "workflow");
	const json *registration = level_entry(results, LEVEL_REGISTRATION);
	bool is_usage = fault_of(results) == EXIT_USAGE;

	if (!passes && any_node_was_tried(results) && count_executed(results))
		passes = describe_nodes(results);
	if (!passes)
		passes = describe_passes(json_get(results, "levels"), "level");
	if (json_flag(results, "success")) {
		if (passes && describe_shortfall(results))
			return (struct result){
			    STATE_PARTIAL, .text = strf("partly tested: %s", describe_shortfall(results))};
		if (json_flag(results, "on_simulated_gpu"))
			return (struct result){STATE_SIMULATED, .text = states[STATE_SIMULATED].counted};
		if (json_flag(results, "on_stand_ins"))
			return (struct result){STATE_STAND_INS, "passed on stand-ins",
			                       .badge = "passed on stand-ins (results unproved)"};
		if (passes)
			return (struct result){STATE_PASS, "passed", .badge = passes};
		return (struct result){STATE_SKIPPED, "skipped", .cause = "nothing that was asked for ran"};
	}
	if (is_packs_fault(results))
		return (struct result){
		    STATE_FAIL, strf("failed at %s", json_string_or(results, "failed_level", "a workflow")),
		    .cause = cause};
	if (json_flag(results, "unfinished"))
		return (struct result){STATE_ERROR, "unfinished", .cause = cause};
	if (json_flag(results, "nothing_ran") && has_status(registration, STATUS_SKIPPED))
		return (struct result){STATE_ERROR, "nothing ran",
		                       .cause = one_line(json_string_or(registration, "error", ""))};
	if (json_flag(results, "nothing_ran") && any_node_was_tried(results) && !count_executed(results))
		return (struct result){STATE_ERROR, "nothing ran",
		                       .cause = "no workflow and no node could run on this machine"};
	if (json_flag(results, "nothing_ran"))
		return (struct result){STATE_ERROR, "no workflow ran",
		                       .cause = "none could run to its end on this machine"};
	return (struct result){STATE_ERROR, "not tested in full",
	                       .cause = is_usage ? "the command or the configuration is wrong"
	                                         : "ct or its environment failed"};
}

json *
wording_add(json *results)
{
	struct result result = result_of(results);
	json *words = json_set(results, "result", json_new_object());
	bool has_stand_ins = json_flag(results, "on_stand_ins") ||
	                     json_number(json_get(results, "summary"), "on_stand_ins") > 0;

	json_set_string(words, "state", states[result.state].name);
	json_set_string(words, "text", result.text);
	json_set_string(words, "cause", result.cause);
	json_set_string(words, "badge", result.badge ? result.badge : result.text);
	json_set_string(words, "unproved", has_stand_ins ? STAND_INS_LEAVE_OPEN : NULL);
	json_set_string(words, "left_out", left_out_describe(json_get(results, "left_out")));
	json_set_string(words, "nodes", describe_nodes(results));
	json_set_string(words, "since", describe_since(json_get(results, "since")));
	json_set_string(words, "lines_not_run", describe_lines_not_run(json_get(results, "since")));
	json_set_string(words, "lines", describe_lines(results));
	for (const char *const *key = WORDS("levels", "workflows"); *key; key++) {
		json_set_string(words, *key, describe_counts(results, *key));
		JSON_EACH (entry, json_get(results, *key))
			if (json_is_object(entry))
				json_set_string(entry, "state", states[state_of(entry)].name);
	}
	return results;
}

const char *
wording_get(const json *results, const char *key)
{
	return json_string(json_get(results, "result"), key);
}

bool
wording_is_partial(const json *results)
{
	return same(wording_get(results, "state"), states[STATE_PARTIAL].name);
}

const char *
wording_nodes_aside(const json *results)
{
	return wording_is_partial(results) ? NULL : wording_get(results, "nodes");
}

const char *
wording_line(const json *results)
{
	const char *text = wording_get(results, "text"), *cause = wording_get(results, "cause");

	return cause ? strf("%s: %s", text, cause) : text;
}

json *
wording_states(void)
{
	json *table = json_new_object();

	for (size_t i = 0; i < COUNT(states); i++) {
		json *state = json_set(table, states[i].name, json_new_object());
		json_set_string(state, "label", states[i].label);
		json_set_string(state, "sign", states[i].sign);
	}
	return table;
}
