#include "job/submit.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/text.h"
#include "run/job.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "run/step.h"
#include "run/verdict.h"
#include "server/log_excerpt.h"
#include "server/prompt.h"
#include "server/server.h"
#include "server/supplied_files.h"

/* However short the workflows' timeout, a server may take this long over a prompt of ours. */
#define HOUSEKEEPING_SECONDS 30.0

static bool
await_history(const char *url, const char *prompt_id, double deadline)
{
	double started = clock_now();

	for (bool told = false; clock_now() < deadline && !server_is_down();) {
		struct reply history = prompt_history(url, prompt_id, deadline);
		bool written = prompt_history_is_written(&history);
		double waited = clock_now() - started;
		buf_free(&history.body);
		if (written || history.outcome == HTTP_REFUSED)
			return written;
		if (waited > 5 && !told) {
			warn("waiting for the server to finish what it is doing");
			told = true;
		}
		clock_pause(waited < 2 ? 0.0005 + waited / 10 : 0.25);
	}
	return false;
}

/*
 * Run a prompt that shares no node with any other. That evicts the results of the one before, and
 * proves that the worker is free. Returns why it failed, or NULL.
 */
static const char *
run_throwaway(const char *url)
{
	double timeout = plan()->timeout;
	double deadline = clock_now() + (timeout > HOUSEKEEPING_SECONDS ? timeout : HOUSEKEEPING_SECONDS);
	char *id = prompt_new_id();
	char *graph = strf("{\"ct\":{\"class_type\":\"PreviewAny\",\"inputs\":{\"source\":\"%s\"}}}", id);
	struct reply reply = prompt_post(url, graph, NULL, id, prompt_new_id(), deadline);

	if (reply.outcome != HTTP_ANSWERED)
		return http_describe(&reply);
	/* A pack may refuse prompts that are not its own. Cached results would still be noticed. */
	if (reply.status != 200)
		return NULL;
	if (!await_history(url, id, deadline)) {
		prompt_cancel(url, id, clock_now() + 2);
		return "it did not get round to a trivial prompt";
	}
	if (plan_is_attached())
		prompt_forget(url, id, deadline);
	return NULL;
}

/* Returns why our own server cannot take a workflow, or NULL. */
static const char *
tidy_own_server(void)
{
	const char *url = server_revive();
	double deadline = clock_now() + HOUSEKEEPING_SECONDS;
	struct reply reply = http_get(url, "/ct/state", deadline);

	if (reply.outcome != HTTP_ANSWERED)
		return http_describe(&reply);
	json *state = http_json(reply);
	if (json_flag(state, "gpu_failed"))
		return "an error in a CUDA kernel had left it without its GPU";
	if (state && !json_flag(state, "worker_alive"))
		return "its worker thread had ended";
	/* One workflow's models must not count as the next one's memory. /free costs 0.3 s. */
	if (json_number(state, "models_loaded") > 0)
		http_post(url, "/free", "{\"unload_models\":true,\"free_memory\":true}", deadline);
	const char *trouble = run_throwaway(url);
	if (!trouble && plan()->cuda)
		http_post(url, "/ct/release_vram", "{}", clock_now() + HOUSEKEEPING_SECONDS);
	return trouble;
}

/* A pack may keep a network that it loaded from a stand-in. */
static bool
has_met_stand_ins(void)
{
	struct server server = server_look();

	return server.state == SERVER_READY &&
	       json_flag(http_json(http_get(server.url, "/ct/state", clock_now() + HOUSEKEEPING_SECONDS)),
	                 "has_stand_ins");
}

static void
ready_own_server(json *queued, bool restart)
{
	struct server found = server_look();

	if (found.state == SERVER_EXITED)
		json_set_string(queued, "revived", strf("it %s", found.ending));
	if (restart)
		server_halt();
	const char *trouble = tidy_own_server();
	if (!trouble)
		return;
	found = server_look();
	json_set_string(queued, "revived",
	                found.state == SERVER_EXITED ? strf("it %s", found.ending) : trouble);
	server_halt();
	trouble = tidy_own_server();
	if (trouble)
		die(EXIT_TOOL, "the server is of no use even after a restart (%s); see %s/server.log",
		    trouble, rundir_name);
}

static void
ready_attached_server(const char *url)
{
	const char *trouble = run_throwaway(url);

	if (trouble)
		die(EXIT_TOOL, "cannot use the server at %s (%s); it is not ours to restart", url, trouble);
}

json *
submit_prepare(const char *workflow)
{
	json *queued = json_new_object(), *conversion = json_load(job_path(workflow, "conversion.json"));
	bool was_cached = verdict_of(workflow).ending.reason == REASON_CACHED;

	step_need(LEVEL_REGISTRATION);
	if (!conversion)
		die(EXIT_USAGE, "%s has not been converted; run ct-convert first", workflow);
	if (plan_execution_level() != LEVEL_NONE)
		step_retract(plan_execution_level());
	job_withdraw(workflow, STAGE_QUEUED);
	json_set_string(queued, "prompt_id", prompt_new_id());
	json *supply = job_obtain(workflow, "supply.json", "ct-supply");
	if (!json_flag(conversion, "ok") || json_string(supply, "skip")) {
		json_set(queued, "unsent", json_flag(conversion, "ok") ? supply : conversion);
		return queued;
	}
	json_carry(queued, conversion, "findings");
	http_give_up_when(server_is_down);
	if (plan_is_attached())
		ready_attached_server(server_look().url);
	else
		ready_own_server(queued,
		                 was_cached || (!json_flag(supply, "allowed") && has_met_stand_ins()));
	supplied_files_place(supply);
	struct server server = server_look();
	if (!server.url)
		die(EXIT_TOOL, "the server's keeper has died; see %s/session.log", rundir_name);
	json_set_string(queued, "url", server.url);
	json_set_string(queued, "boot", server.boot);
	json_set_string(queued, "client_id", prompt_new_id());
	json_set(queued, "log_start", log_excerpt_mark(server.url));
	return queued;
}

json *
submit_prepare_again(const json *earlier)
{
	json *queued = json_new_object();

	json_set_string(queued, "prompt_id", prompt_new_id());
	for (const char *const *field = WORDS("url", "boot", "client_id"); *field; field++)
		json_carry(queued, earlier, *field);
	json_set_flag(queued, "cache_kept", true);
	json_set(queued, "log_start", log_excerpt_mark(json_string(earlier, "url")));
	return queued;
}

double
submit_start_clock(json *queued)
{
	json_set_number(queued, "posted_at", clock_wall());
	return clock_now() + plan()->timeout;
}

void
submit_note_reply(json *queued, const struct reply *reply)
{
	json *answer = json_parse(reply->body.data, reply->body.length, NULL);

	json_set_number(queued, "post_seconds", clock_wall() - json_number(queued, "posted_at"));
	json_set_number(queued, "status", (double)reply->status);
	json_set(queued, "reply", answer);
	if (!answer)
		json_set_string(queued, "reply_text",
		                reply->status ? text_shorten(buf_text(&reply->body), KIB) : reply->error);
	/* An old ComfyUI chooses the id itself. It becomes a file name, so it must be a plain one. */
	const char *id = json_string(answer, "prompt_id");
	if (id && same(id, http_escape(path_safe_name(id))))
		json_set_string(queued, "prompt_id", id);
}

char *
submit_body(const char *workflow, const json *queued)
{
	struct buf graph = {0}, extra_data = {0};

	if (!file_read(job_prompt_path(workflow), JSON_MAX_BYTES, &graph))
		die(EXIT_USAGE, "%s has no prompt.json; run ct-convert first", workflow);
	file_read(job_path(workflow, "extra_data.json"), JSON_MAX_BYTES, &extra_data);
	return prompt_body(graph.data, extra_data.data, json_string(queued, "prompt_id"),
	                   json_string(queued, "client_id"));
}

void
submit_post(const char *workflow, json *queued)
{
	const char *body = submit_body(workflow, queued);
	struct reply reply =
	    http_post(json_string(queued, "url"), "/prompt", body, submit_start_clock(queued));

	submit_note_reply(queued, &reply);
}

int
submit_publish(const char *workflow, json *queued)
{
	json_save(job_path(workflow, "queued.json"), queued);
	if (queued_was_skipped(queued))
		return EXIT_PASSED;
	return queued_was_accepted(queued) && !json_count(json_get(json_get(queued, "reply"), "node_errors"))
	           ? EXIT_PASSED
	           : EXIT_PACK;
}
