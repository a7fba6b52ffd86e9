#include "smoke/trial.h"

#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/sys.h"
#include "base/text.h"
#include "base/wake.h"
#include "judge/traceback.h"
#include "run/installation.h"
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

static const char *url; /* NULL while there is no guarded server */

const char *
trial_tree(void)
{
	static const char *tree;

	return tree ? tree : (tree = installation_need()->comfyui_dir);
}

static void
halt(void)
{
	server_halt();
	url = NULL;
}

const char *
trial_server(void)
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
	struct family family = server.keeper ? sys_descendants(server.keeper) : (struct family){0};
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
await_end(struct trial *trial, const char *journal, double seconds, double *until)
{
	double started = clock_now(), next_look = started + LOOK_SECONDS, resting_bytes = 0;
	off_t size = 0;

	while (clock_now() < *until && !wake_stop_signal()) {
		if (file_size(journal) != size) {
			size = file_size(journal);
			journal_free(&trial->facts);
			trial->facts = journal_load(json_load_lines(journal));
			if (journal_has(trial->facts, FACT_END) || journal_has(trial->facts, FACT_ESCAPED))
				return journal_has(trial->facts, FACT_END);
			if (journal_has(trial->facts, FACT_TRIED))
				*until = fmin(*until, clock_now() + AFTER_GUARD_SECONDS);
			else if (trial->facts.count &&
			         trial->facts.facts[trial->facts.count - 1].kind == FACT_IMPORTING)
				*until = fmin(clock_now(), started + IMPORT_SECONDS) + seconds;
		}
		if (clock_now() > next_look) {
			double bytes = resident_bytes();
			if (resting_bytes == 0)
				resting_bytes = bytes;
			if (bytes - resting_bytes > memory_limit())
				trial->limit =
				    strf("took more than %.0f GiB of memory", memory_limit() / GIB);
			if (trial->limit || server_is_down())
				break;
			next_look = clock_now() + LOOK_SECONDS;
		}
		clock_pause(clock_now() - started < LOOK_SECONDS ? 0.002 : 0.01);
	}
	journal_free(&trial->facts);
	trial->facts = journal_load(json_load_lines(journal));
	return false;
}

static void
explain_no_end(struct trial *trial, bool is_overdue, json *log_mark, double seconds)
{
	const json *escaped = journal_first(trial->facts, FACT_ESCAPED).document;

	wake_die_if_stopped();
	struct server server = is_overdue || escaped || trial->limit ? server_look() : server_await_exit();
	if (escaped) {
		trial->crash = strf("ended ComfyUI's worker with %s", traceback_headline(escaped));
		trial->stack = traceback_text(escaped);
	} else if (contains(server.ending, "SIGKILL")) {
		trial->limit = "had the server killed, most likely for want of memory";
	} else if (server.state == SERVER_EXITED) {
		trial->crash = strf("crashed the server: it %s", server.ending);
		trial->stack = traceback_of_death(log_excerpt_since(url, log_mark));
	} else if (json_has(trial->reply, "prompt_id") && !journal_has(trial->facts, FACT_BEGIN)) {
		die(EXIT_TOOL, "the server took a prompt and did not start it within %g s; see %s/server.log",
		    seconds, rundir_name);
	} else if (!trial->limit) {
		trial->limit = strf("did not return within %g s ([test.smoke] timeout)", seconds);
		trial->stack = traceback_of_hang(stacks_take(url), plan()->pack.name);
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

struct trial
trial_run(const struct sketch *sketch, double seconds)
{
	if (!trial_server())
		die(EXIT_TOOL, "the server did not start again. Its log ends:\n%s", server_log_tail(0, 10));
	smoke_files_drop_previews();
	struct trial trial = {.prompt_id = prompt_new_id()};
	json *extra = pnginfo_of(sketch),
	     *log_mark = json_object_new_int64(file_size(run_path("server.log")));
	char *graph_text = json_text(sketch->prompt), *extra_text = json_text(extra);
	char *journal = witness_journal(trial.prompt_id);
	double deadline = clock_now() + seconds;
	struct reply reply = prompt_post(url, graph_text, extra_text, trial.prompt_id, "ct-smoke", deadline);

	trial.reply = json_parse(reply.body.data, reply.body.length, NULL);
	if (reply.outcome != HTTP_ANSWERED ||
	    (reply.status == 200 && !await_end(&trial, journal, seconds, &deadline)))
		explain_no_end(&trial, clock_now() >= deadline || journal_has(trial.facts, FACT_TRIED),
		               log_mark, seconds);
	else if (journal_first(trial.facts, FACT_END).gpu_failed)
		halt();
	else if (journal_has(trial.facts, FACT_QUEUED))
		await_followers();
	smoke_files_repair();
	file_remove(journal);
	buf_free(&reply.body);
	json_free(extra);
	json_free(log_mark);
	free(graph_text);
	free(extra_text);
	free(journal);
	return trial;
}

void
trial_free(struct trial *trial)
{
	json_free(trial->reply);
	journal_free(&trial->facts);
}

void
trial_forget_results(void)
{
	struct sketch other = {.recipe.without_pnginfo = true, .prompt = json_new_object()};
	json *values = json_new_object();

	json_set_string(values, "source", "nothing");
	sketch_add(&other, "PreviewAny", values);
	struct trial trial = trial_run(&other, REQUEST_SECONDS);
	trial_free(&trial);
	json_free(other.prompt);
}

json *
trial_outputs(const struct trial *trial)
{
	double deadline = clock_now() + 1;
	json *history = NULL;

	/* History is written just after the witness has seen the end. */
	while (url && (history = http_json(prompt_history(url, trial->prompt_id, deadline))) &&
	       !json_count(history))
		json_free(history);
	json *outputs = json_share(json_get(json_get(history, trial->prompt_id), "outputs"));
	json_free(history);
	return outputs;
}
