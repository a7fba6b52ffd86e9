#include "smoke/runner.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/sys.h"
#include "base/text.h"
#include "base/wake.h"
#include "graph/links.h"
#include "judge/traceback.h"
#include "run/logged.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "run/witness.h"
#include "server/guard.h"
#include "server/log_excerpt.h"
#include "server/prompt.h"
#include "server/server.h"
#include "server/stacks.h"
#include "smoke/files.h"
#include "smoke/pnginfo.h"

#define GIB (1024.0 * MIB)
#define MOST_GROWTH (4 * GIB)
#define REQUEST_SECONDS 30
#define LOOK_SECONDS 0.1
/* A node that the guard has stopped may try again for ever. */
#define AFTER_GUARD_SECONDS 2
#define FOLLOWERS_SECONDS 2
/* For each of ComfyUI's own nodes, which the stand-ins may keep busy. */
#define COMFYUI_SECONDS 60
/* Of those, for all of a case, whose imports and expansions may have no end. */
#define MOST_ALLOWANCES 3
#define RUNS_FOR_MEMORY 3

static const char *url;       /* NULL while there is no guarded server */
static const char *prompt_id; /* of the last case */
static bool debugger_was_quit;
static json *touched_by; /* the types of the nodes that have left something in this server */

bool
runner_debugger_was_quit(void)
{
	return debugger_was_quit;
}

void
runner_halt(void)
{
	server_halt();
	url = NULL;
}

const char *
runner_server(void)
{
	if (url && !server_is_down())
		return url;
	http_give_up_when(NULL);
	smoke_files_repair(true);
	struct server server = server_try_start();
	/* What the pack raises as it loads is no case's doing. */
	json_free(logged_facts_take());
	json_free(touched_by);
	touched_by = json_new_array();
	http_give_up_when(server_is_down);
	url = server.state == SERVER_READY ? server.url : NULL;
	return url;
}

/* Of the server and of the programs that it has started. */
static double
resident_bytes(void)
{
	struct server server = server_look();
	struct descendants family = server.keeper ? sys_descendants(server.keeper) : (struct descendants){0};
	double bytes = 0;

	for (size_t i = 0; i < family.count; i++)
		if (family.pids[i] != server.standby)
			bytes += sys_resident_bytes(family.pids[i]);
	free(family.pids);
	server_forget(&server);
	return bytes;
}

static double
memory_limit(void)
{
	double half = sys_total_memory_bytes() / 2;

	return half < MOST_GROWTH ? half : MOST_GROWTH;
}

/* The time limit of the node in hand. It starts anew with each node, and with each import. */
struct allowance {
	double seconds, until, at_most;
	size_t facts_seen;
};

static void
renew(struct allowance *allowance, const struct case_record *record)
{
	for (; allowance->facts_seen < record->facts.count; allowance->facts_seen++) {
		const struct fact *fact = &record->facts.facts[allowance->facts_seen];
		bool is_other = fact->kind == FACT_ENTER && !same(fact->owner, record->node_id);
		if (fact->kind == FACT_DEBUGGING)
			allowance->until = allowance->at_most = INFINITY;
		if (isinf(allowance->until))
			continue;
		if (fact->kind == FACT_CALL || fact->kind == FACT_ENTER)
			allowance->seconds = fmax(record->allowed_seconds, is_other ? COMFYUI_SECONDS : 0);
		else if (fact->kind != FACT_IMPORTING)
			continue;
		allowance->until = fmin(clock_now() + allowance->seconds, allowance->at_most);
	}
}

/* Whether the prompt came to its end. */
static bool
await_end(struct case_record *record, const char *journal, struct allowance *allowance)
{
	double started = clock_now(), next_look = started + LOOK_SECONDS, resting_bytes = 0;
	off_t size = 0;

	while (clock_now() < allowance->until && !wake_stop_signal()) {
		if (file_size(journal) != size) {
			size = file_size(journal);
			journal_free(&record->facts);
			record->facts = journal_load(json_load_lines(journal));
			if (journal_has(record->facts, FACT_END) || journal_has(record->facts, FACT_ESCAPED))
				return journal_has(record->facts, FACT_END);
			renew(allowance, record);
		}
		if (clock_now() > next_look) {
			if (guard_has_attempts() && !isinf(allowance->until))
				allowance->until = allowance->at_most =
				    fmin(allowance->until, clock_now() + AFTER_GUARD_SECONDS);
			double bytes = resident_bytes();
			if (resting_bytes == 0)
				resting_bytes = bytes;
			if (bytes - resting_bytes > memory_limit())
				record->limit =
				    strf("took more than %.0f GiB of memory", memory_limit() / GIB);
			if (record->limit || server_is_down())
				break;
			next_look = clock_now() + LOOK_SECONDS;
		}
		clock_pause(clock_now() - started < LOOK_SECONDS ? 0.002 : 0.01);
	}
	journal_free(&record->facts);
	record->facts = journal_load(json_load_lines(journal));
	return false;
}

static void
explain_no_end(struct case_record *record, bool is_overdue, json *log_mark, double seconds)
{
	const json *escaped = journal_first(record->facts, FACT_ESCAPED).document;

	wake_die_if_stopped();
	struct server server = is_overdue || escaped || record->limit ? server_look() : server_await_exit();
	if (escaped) {
		record->crash = strf("ended ComfyUI's worker with %s", traceback_headline(escaped));
		record->stack = traceback_text(escaped);
	} else if (contains(server.ending, "SIGKILL")) {
		record->limit = "had the server killed, most likely for want of memory";
	} else if (server.state == SERVER_EXITED) {
		const char *log = log_excerpt_since(url, log_mark);
		record->stack = traceback_of_death(log);
		const char *last = traceback_last_exception(record->stack);
		record->crash =
		    strf("crashed the server: it %s%s", server.ending, last ? strf(" (%s)", last) : "");
		record->crashed_on_weights = traceback_died_on_weights(log);
	} else if (json_has(record->reply, "prompt_id") && !journal_has(record->facts, FACT_BEGIN)) {
		die(EXIT_TOOL, "the server took a prompt and did not start it within %g s; see %s/server.log",
		    seconds, rundir_name);
	} else if (!record->limit) {
		record->limit = strf("did not return within %.0f s%s", seconds,
		                     record->role == CASE_WORKFLOW ? "" : " ([test.smoke] timeout)");
		record->stack = traceback_of_hang(stacks_take(url), plan()->pack.name);
	}
	runner_halt();
}

/* A node may queue prompts of its own, without end. */
static void
await_followers(void)
{
	double deadline = clock_now() + FOLLOWERS_SECONDS;

	while (json_number(json_get(http_json(http_get(url, "/prompt", deadline)), "exec_info"),
	                   "queue_remaining") > 0)
		clock_pause(0.02);
	if (clock_now() >= deadline)
		runner_halt();
}

static void
run_prompt(struct case_record *record, const char *extra)
{
	if (!runner_server())
		die(EXIT_TOOL, "the server did not start again. Its log ends:\n%s", server_log_tail(0, 10));
	smoke_files_drop_previews();
	json_free(guard_take_attempts());
	prompt_id = prompt_new_id();
	json *log_mark = json_object_new_int64(file_size(run_path("server.log")));
	char *graph = json_text(record->prompt), *journal = witness_journal(prompt_id);
	double started = clock_now(), seconds = record->allowed_seconds;
	struct allowance allowance = {seconds, started + seconds,
	                              .at_most = started + MOST_ALLOWANCES * fmax(seconds, COMFYUI_SECONDS)};
	struct reply reply = prompt_post(url, graph, extra, prompt_id, "ct-smoke", allowance.until);

	record->reply = json_parse(reply.body.data, reply.body.length, NULL);
	if (reply.outcome != HTTP_ANSWERED ||
	    (reply.status == 200 && !await_end(record, journal, &allowance)))
		explain_no_end(record, clock_now() >= allowance.until || guard_has_attempts(), log_mark,
		               allowance.seconds);
	else if (journal_first(record->facts, FACT_END).gpu_failed)
		runner_halt();
	else if (journal_has(record->facts, FACT_QUEUED))
		await_followers();
	record->seconds = clock_now() - started;
	debugger_was_quit |= journal_has(record->facts, FACT_DEBUGGER_QUIT);
	smoke_files_repair(false);
	file_remove(journal);
	buf_free(&reply.body);
	json_free(log_mark);
	free(graph);
	free(journal);
}

/* The classic cache keeps one prompt's results. Returns what the witness says of a card that it has freed. */
static json *
run_other_prompt(const char *extra)
{
	static const char text[] =
	    "{\"1\":{\"class_type\":\"PreviewAny\",\"inputs\":{\"source\":\"nothing\"}}}";
	struct case_record other = {.prompt = json_parse(text, sizeof(text) - 1, NULL),
	                            .allowed_seconds = REQUEST_SECONDS};

	run_prompt(&other, extra);
	json *holders = json_share(journal_first(other.facts, FACT_CARD).data);
	runner_forget(&other);
	json_free(other.prompt);
	return holders;
}

static void
empty_cache(void)
{
	run_other_prompt("{}");
}

json *
runner_free_card(void)
{
	return run_other_prompt("{\"ct_case\":{\"frees_card\":true}}");
}

/* Whether the fact is one of those that have a field of their own. */
static bool
take_summary(struct case_record *record, const struct fact *fact)
{
	bool is_tested = same(fact->node, record->node_id);

	if (record->role == CASE_WORKFLOW)
		return false;
	if (fact->kind == FACT_OUTPUTS && is_tested && !record->outputs)
		record->outputs = json_share(fact->data);
	if (fact->kind == FACT_OUTPUTS &&
	    same(prompt_type(record->prompt, text_or(fact->node, "")), "SamplerCustomAdvanced")) {
		record->samplings = record->samplings ? record->samplings : json_new_array();
		json_add(record->samplings, json_share(json_at(fact->data, 0)));
	}
	if (fact->kind == FACT_INPUTS && !record->inputs)
		record->inputs = json_share(fact->data);
	if (fact->kind == FACT_REACHED && !record->lines) {
		record->lines = json_share(fact->data);
		record->uses = json_share(fact->uses);
	}
	return fact->kind == FACT_OUTPUTS || fact->kind == FACT_INPUTS || fact->kind == FACT_REACHED;
}

/* What was logged, or first stopped, joins the facts. */
static void
sort_facts(struct case_record *record, json *earlier)
{
	json *attempts = guard_take_attempts(), *logged = logged_facts_take();
	json *lines = record->facts.lines || attempts || logged ? json_new_array() : NULL;

	JOURNAL_EACH (fact, record->facts) {
		const char *type = fact->node ? prompt_type(record->prompt, fact->node) : NULL;
		if ((fact->kind == FACT_LEFT || fact->kind == FACT_LEFT_THREAD) &&
		    !json_includes(touched_by, text_or(type, record->node)))
			json_add_string(touched_by, text_or(type, record->node));
		if (!take_summary(record, fact))
			json_add(lines, json_share(fact->document));
	}
	if (json_count(attempts))
		json_add(lines, json_share(json_at(attempts, 0)));
	if (lines)
		json_extend(lines, earlier);
	if (logged)
		json_extend(lines, logged);
	json_free(logged);
	json_free(attempts);
	journal_free(&record->facts);
	record->facts = journal_load(lines);
}

json *
runner_release_models(void)
{
	if (!url)
		return NULL;
	empty_cache();
	return url ? http_json(http_post(url, "/ct/release_models", "{}", clock_now() + REQUEST_SECONDS))
	           : NULL;
}

/* ComfyUI has the result for the file as it was, and is then asked again. */
static void
run_on_changed_file(struct case_record *record, const char *file, const char *extra)
{
	run_prompt(record, extra);
	runner_forget(record);
	smoke_file_change(file);
	run_prompt(record, extra);
	if (journal_has(record->facts, FACT_END) && !journal_has(record->facts, FACT_INPUTS)) {
		runner_forget(record);
		record->was_cached = true;
		empty_cache();
		run_prompt(record, extra);
	}
	smoke_file_restore(file);
}

/* The witness frees the card after each run, and leaves the node's object to the next. */
static void
run_for_memory(struct case_record *record, const char *extra)
{
	json *totals = json_new_array();

	do {
		runner_forget(record);
		run_prompt(record, extra);
		json_add(totals, json_object_new_double(journal_first(record->facts, FACT_CARD).bytes));
	} while (json_count(totals) < RUNS_FOR_MEMORY && journal_has(record->facts, FACT_END));
	record->card_bytes = totals;
}

static char *
extra_data_of(const struct case_record *record, const json *object_info)
{
	json *extra = record->without_pnginfo ? json_new_object() : pnginfo_of(record->prompt, object_info);
	json *asked = json_set(extra, "ct_case", json_new_with("node", record->node_id));

	json_set_flag(asked, "in_half_precision", record->in_half_precision);
	json_set_flag(asked, "is_abridged", record->is_abridged);
	json_set_flag(asked, "has_pictures_on_card", record->has_pictures_on_card);
	json_set_flag(asked, "is_replay", record->role == CASE_REPLAY);
	json_set_flag(asked, "frees_card", record->law == LAW_MEMORY);
	if (plan()->smoke.pdb && !debugger_was_quit) {
		json_set_string(asked, "terminal", ttyname(STDOUT_FILENO));
		json_set_string(
		    asked, "title",
		    strf("%s, %s", record->node, text_or(record->variation, "with plain inputs")));
	}
	json_set_flag(asked, "lists_missed_lines", record->law == LAW_MODEL);
	char *text = json_text(extra);
	json_free(extra);
	return text;
}

void
runner_run(struct case_record *record, const json *object_info)
{
	char *extra = extra_data_of(record, object_info);
	json *earlier = json_new_array();

	/* What an earlier case's thread raised meanwhile does not come again when this one is repeated. */
	JOURNAL_EACH (fact, record->facts)
		if (fact->kind == FACT_EXCEPTION && url)
			json_add(earlier, json_share(fact->document));
	runner_forget(record);
	if (record->on_empty_cache)
		empty_cache();
	if (record->allowed_seconds <= 0)
		record->allowed_seconds = plan()->smoke.timeout;
	if (record->law == LAW_FILE && smoke_file_of(record))
		run_on_changed_file(record, smoke_file_of(record), extra);
	else if (record->law == LAW_MEMORY)
		run_for_memory(record, extra);
	else
		run_prompt(record, extra);
	sort_facts(record, earlier);
	if (url && record->law == LAW_MEMORY)
		record->card_held = json_get(runner_free_card(), record->node);
	/* Where another of the pack's nodes has handled the model, either may hold it. */
	json *holders = record->law == LAW_FREED ? runner_release_models() : NULL;
	record->keeps_model = json_count(holders) == 1 && json_includes(holders, record->node);
	/* The next case must not find what the other file, or half precision, gave. */
	if (url && (record->law == LAW_FILE || record->in_half_precision))
		empty_cache();
	json_free(holders);
	json_free(earlier);
	free(extra);
}

json *
runner_touched_by_others(const struct case_record *record)
{
	json *others = json_new_array();

	JSON_EACH (type, url ? touched_by : NULL) {
		bool is_in_case = false;
		JSON_EACH_KEY (id, node, record->prompt)
			is_in_case |= same(json_string(node, "class_type"), json_as_string(type));
		if (!is_in_case)
			json_add(others, json_share(type));
	}
	return others;
}

void
runner_forget(struct case_record *record)
{
	json **seen[] = {&record->reply,     &record->inputs, &record->outputs,
	                 &record->samplings, &record->lines,  &record->uses};

	for (size_t i = 0; i < COUNT(seen); i++) {
		json_free(*seen[i]);
		*seen[i] = NULL;
	}
	journal_free(&record->facts);
	record->crash = record->limit = record->stack = NULL;
	record->crashed_on_weights = record->was_cached = false;
}

json *
runner_shown(void)
{
	double deadline = clock_now() + 1;
	json *history = NULL;

	/* History is written just after the witness has seen the end. */
	while (url && (history = http_json(prompt_history(url, prompt_id, deadline))) && !json_count(history))
		json_free(history);
	json *outputs = json_share(json_get(json_get(history, prompt_id), "outputs"));
	json_free(history);
	return outputs;
}
