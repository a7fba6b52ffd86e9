#include "smoke/runner.h"

#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/sys.h"
#include "base/text.h"
#include "base/wake.h"
#include "judge/traceback.h"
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
#define IMPORT_SECONDS 60

static const char *url;       /* NULL while there is no guarded server */
static const char *prompt_id; /* of the last case */

static void
halt(void)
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
	struct server server = server_try_start();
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

/* Whether the prompt came to its end. The time is counted from the last import. */
static bool
await_end(struct case_record *record, const char *journal, double seconds, double *until)
{
	double started = clock_now(), next_look = started + LOOK_SECONDS, resting_bytes = 0;
	off_t size = 0;

	while (clock_now() < *until && !wake_stop_signal()) {
		if (file_size(journal) != size) {
			size = file_size(journal);
			journal_free(&record->facts);
			record->facts = journal_load(json_load_lines(journal));
			if (journal_has(record->facts, FACT_END) || journal_has(record->facts, FACT_ESCAPED))
				return journal_has(record->facts, FACT_END);
			if (record->facts.count &&
			    record->facts.facts[record->facts.count - 1].kind == FACT_IMPORTING)
				*until = fmin(clock_now(), started + IMPORT_SECONDS) + seconds;
		}
		if (clock_now() > next_look) {
			if (guard_has_attempts())
				*until = fmin(*until, clock_now() + AFTER_GUARD_SECONDS);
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
		record->crash = strf("crashed the server: it %s", server.ending);
		record->stack = traceback_of_death(log_excerpt_since(url, log_mark));
	} else if (json_has(record->reply, "prompt_id") && !journal_has(record->facts, FACT_BEGIN)) {
		die(EXIT_TOOL, "the server took a prompt and did not start it within %g s; see %s/server.log",
		    seconds, rundir_name);
	} else if (!record->limit) {
		record->limit = strf("did not return within %g s ([test.smoke] timeout)", seconds);
		record->stack = traceback_of_hang(stacks_take(url), plan()->pack.name);
	}
	halt();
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
		halt();
}

static void
run_prompt(struct case_record *record, const char *extra, double seconds)
{
	if (!runner_server())
		die(EXIT_TOOL, "the server did not start again. Its log ends:\n%s", server_log_tail(0, 10));
	smoke_files_drop_previews();
	json_free(guard_take_attempts());
	prompt_id = prompt_new_id();
	json *log_mark = json_object_new_int64(file_size(run_path("server.log")));
	char *graph = json_text(record->prompt), *journal = witness_journal(prompt_id);
	double started = clock_now(), deadline = started + seconds;
	struct reply reply = prompt_post(url, graph, extra, prompt_id, "ct-smoke", deadline);

	record->reply = json_parse(reply.body.data, reply.body.length, NULL);
	if (reply.outcome != HTTP_ANSWERED ||
	    (reply.status == 200 && !await_end(record, journal, seconds, &deadline)))
		explain_no_end(record, clock_now() >= deadline || guard_has_attempts(), log_mark, seconds);
	else if (journal_first(record->facts, FACT_END).gpu_failed)
		halt();
	else if (journal_has(record->facts, FACT_QUEUED))
		await_followers();
	record->seconds = clock_now() - started;
	smoke_files_repair();
	file_remove(journal);
	buf_free(&reply.body);
	json_free(log_mark);
	free(graph);
	free(journal);
}

/* The classic cache keeps one prompt's results. */
static void
empty_cache(void)
{
	static const char text[] =
	    "{\"1\":{\"class_type\":\"PreviewAny\",\"inputs\":{\"source\":\"nothing\"}}}";
	struct case_record other = {.prompt = json_parse(text, sizeof(text) - 1, NULL)};

	run_prompt(&other, "{}", REQUEST_SECONDS);
	runner_forget(&other);
	json_free(other.prompt);
}

/* The summaries get a place of their own, and the first thing that the guard stopped joins the facts. */
static void
sort_facts(struct case_record *record)
{
	json *attempts = guard_take_attempts(),
	     *lines = record->facts.lines || attempts ? json_new_array() : NULL;

	JOURNAL_EACH (fact, record->facts) {
		if (fact->kind != FACT_OUTPUTS)
			json_add(lines, json_share(fact->document));
		else if (same(fact->node, record->node_id) && !record->outputs)
			record->outputs = json_share(fact->data);
	}
	if (json_count(attempts))
		json_add(lines, json_share(json_at(attempts, 0)));
	json_free(attempts);
	journal_free(&record->facts);
	record->facts = journal_load(lines);
}

void
runner_run(struct case_record *record, const json *object_info)
{
	json *extra = record->without_pnginfo ? json_new_object() : pnginfo_of(record->prompt, object_info);
	char *extra_text = json_text(extra);

	runner_forget(record);
	if (record->on_empty_cache)
		empty_cache();
	run_prompt(record, extra_text, plan()->smoke.timeout);
	sort_facts(record);
	json_free(extra);
	free(extra_text);
}

void
runner_forget(struct case_record *record)
{
	json_free(record->reply);
	json_free(record->outputs);
	journal_free(&record->facts);
	record->reply = record->outputs = NULL;
	record->crash = record->limit = record->stack = NULL;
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
