#include "job/follow.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/disk.h"
#include "base/file.h"
#include "base/text.h"
#include "base/wake.h"
#include "graph/node_id.h"
#include "job/memory.h"
#include "job/progress.h"
#include "run/job.h"
#include "run/journal.h"
#include "run/logged.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "run/witness.h"
#include "server/log_excerpt.h"
#include "server/prompt.h"
#include "server/server.h"
#include "server/socket.h"
#include "server/stacks.h"

#define TICK_SECONDS 0.1
#define CONNECT_SECONDS 5.0
/* A question to the server must not keep us from noticing a dead worker. */
#define QUESTION_SECONDS 1.0
/* How long a node has to obey an interrupt before its server is killed. */
#define INTERRUPT_SECONDS 2.0
/* A server that cannot serialise a result takes about 2 s to die of it; on a busy machine, far longer. */
#define DYING_SECONDS 6.0
#define LONGEST_DEATH_SECONDS 60.0
/* How far the events may lag behind the history. */
#define LAG_SECONDS 5.0

static struct {
	const char *workflow;
	json *queued, *watched;
	struct buf events;
	struct memory_use memory;
	void (*relay)(double deadline);
	double relay_lag;
	const char *given_up;
	bool wants_socket, heard_throughout, heard_end;
	const char *journal;
	off_t journal_read;
	bool witnessed_end, witnessed_death, has_refused_results;
	double result_bytes, next_connect, next_question, failing_since;
} job;

static const char *
queued_field(const char *name)
{
	return json_string(job.queued, name);
}

/* Outputs are in the history, and progress_state grows with the square of the node count. */
static json *
without_bulk(json *data)
{
	json *slim = json_new_object();

	JSON_EACH_KEY (key, value, data) {
		if ((same(key, "node") || same(key, "node_id")) && json_as_string(value))
			json_set_string(slim, key, node_id_short(json_as_string(value)));
		else if (!same(key, "output") && !starts_with(key, "current_") && !same(key, "executed"))
			json_set(slim, key, json_share(value));
	}
	return slim;
}

static void
note_successor(const char *prompt_id)
{
	json *successors = json_get(job.watched, "successors");

	if (prompt_id && !same(prompt_id, queued_field("prompt_id")) && !json_includes(successors, prompt_id))
		json_add_string(successors, prompt_id);
}

void
follow_event(json *event)
{
	const char *type = json_string(event, "type");
	json *data = json_get(event, "data");

	/* Only the prompts of our own client announce their start to us. */
	if (same(type, "execution_start"))
		note_successor(json_string(data, "prompt_id"));
	if (!same(json_string(data, "prompt_id"), queued_field("prompt_id")) || same(type, "progress_state"))
		return;
	job.heard_end |= same(type, "executing") && json_has(data, "node") && !json_get(data, "node");
	progress_hear(type, data);
	json *entry = json_new_object();
	json_set_number(entry, "t", clock_wall());
	json_set_string(entry, "type", type);
	json_set(entry, "data", without_bulk(data));
	char *line = json_text(entry);
	buf_printf(&job.events, "%s\n", line);
	free(line);
	json_free(entry);
}

/* Only while the server is idle is its answer of the same moment as our sample. */
static void
ask_torch_share(void)
{
	json *stats =
	    http_json(http_get(queued_field("url"), "/system_stats", clock_now() + QUESTION_SECONDS));
	const json *device = json_at(json_get(stats, "devices"), 0);

	if (json_has(device, "torch_vram_total"))
		memory_note_torch_share(&job.memory, json_number(device, "torch_vram_total"));
}

void
follow_begin(const char *workflow, json *queued)
{
	void (*relay)(double deadline) = job.relay;

	memset(&job, 0, sizeof(job));
	job.relay = relay;
	job.workflow = workflow;
	job.queued = queued;
	job.watched = json_new_object();
	json_set(job.watched, "successors", json_new_array());
	struct server server = queued_field("url") ? server_look() : (struct server){0};
	job.memory = memory_start(server.keeper, server.standby, plan()->cuda);
	if (job.memory.gpu && !json_has(queued, "status"))
		ask_torch_share();
}

void
follow_pass_time(double deadline)
{
	if (job.wants_socket && socket_state() == SOCKET_CLOSED && clock_now() >= job.next_connect) {
		job.next_connect = clock_now() + 1;
		socket_open(queued_field("url"), queued_field("client_id"), follow_event);
	}
	(job.relay ? job.relay : socket_serve)(deadline);
	job.heard_throughout &= job.relay || socket_state() == SOCKET_LISTENING;
	memory_tick(&job.memory);
	progress_draw(job.workflow);
}

void
follow_by(void (*relay)(double deadline), double lag)
{
	job.relay = relay;
	job.relay_lag = lag;
	job.heard_throughout = lag > 0;
}

void
follow_give_up(const char *reason)
{
	job.given_up = reason;
	job.heard_throughout = false;
	json_set_flag(job.watched, "interrupted_by_us", true);
}

void
follow_listen(void)
{
	double deadline = clock_now() + CONNECT_SECONDS;

	job.wants_socket = true;
	/* The socket of an earlier prompt may still be open, and has nothing to say. */
	follow_pass_time(socket_state() == SOCKET_LISTENING ? clock_now() : deadline);
	while (socket_state() == SOCKET_OPENING && clock_now() < deadline)
		follow_pass_time(deadline);
	job.heard_throughout = socket_state() == SOCKET_LISTENING && !json_has(job.queued, "status");
}

static void
read_journal(void)
{
	struct journal facts = journal_load(json_load_new_lines(job.journal, &job.journal_read));

	JOURNAL_EACH (fact, facts) {
		job.witnessed_end |= fact->kind == FACT_END;
		memory_note_vram_peak(&job.memory, fact->vram_peak_bytes);
		job.witnessed_death |= fact->kind == FACT_WORKER_DEAD;
		if (fact->kind == FACT_QUEUED)
			note_successor(fact->prompt_id);
		if (fact->kind == FACT_LARGE_RESULT)
			job.result_bytes += fact->bytes;
	}
	journal_free(&facts);
}

static const char *
because(const char *outcome, const char *detail)
{
	json_set_string(job.watched, "detail", detail);
	return outcome;
}

/* Our own server is then halted, since it would go on to send them. */
static const char *
refuse_results(void)
{
	job.has_refused_results = true;
	return because(WATCH_LOST, RESULTS_TOO_LARGE);
}

/* What the keeper and the witness say. They are files, so a frozen server cannot hold them up. */
static const char *
look_for_death(void)
{
	struct server server = server_look();
	const char *outcome = NULL;

	read_journal();
	if (!same(server.boot, queued_field("boot")))
		outcome = because(WATCH_LOST, "the server was stopped, or its keeper was killed");
	else if (server.ending)
		outcome = because(WATCH_CRASHED, server.ending);
	else if (job.witnessed_death)
		outcome = WATCH_WORKER_DEAD;
	else if (job.result_bytes > JSON_MAX_BYTES)
		outcome = refuse_results();
	else if (server.state != SERVER_READY)
		outcome = because(WATCH_LOST, "the server was halted");
	server_forget(&server);
	return outcome;
}

/* The socket can be late, dropped or silently taken over, so history has a say too. */
static const char *
ask_history(double patience)
{
	struct reply history =
	    prompt_history(queued_field("url"), queued_field("prompt_id"), clock_now() + patience);
	bool written = prompt_history_is_written(&history);
	bool failing = history.outcome == HTTP_REFUSED || (history.status && history.status != 200);

	buf_free(&history.body);
	job.next_question = clock_now() + (job.heard_throughout ? 2 : 2 * TICK_SECONDS);
	if (written)
		return WATCH_FINISHED;
	if (history.too_large)
		return refuse_results();
	if (!failing || job.failing_since == 0)
		job.failing_since = failing ? clock_now() : 0;
	if (!failing || clock_now() - job.failing_since < DYING_SECONDS)
		return NULL;
	if (history.outcome == HTTP_REFUSED)
		return plan_is_attached() ? because(WATCH_CRASHED, "stopped listening") : NULL;
	/* A proxy's 502 says nothing about the prompt; ComfyUI's own 500 says that it is over. */
	return history.status == 500 ? WATCH_FINISHED : NULL;
}

/* A server that has done the work or stopped listening may be dying, which is no timeout. */
static bool
is_overdue(double deadline)
{
	bool may_be_dying = job.witnessed_end || job.failing_since > 0;

	return clock_now() >= deadline + (may_be_dying ? LONGEST_DEATH_SECONDS : 0);
}

/* An attached server outlives the run, and our prompt must not. */
static void
obey_stop_signal(void)
{
	if (!wake_stop_signal())
		return;
	if (plan_is_attached())
		prompt_cancel(queued_field("url"), queued_field("prompt_id"), clock_now() + QUESTION_SECONDS);
	die(EXIT_TOOL, "stopped by a signal before %s had ended", job.workflow);
}

/* Packs send the end marker too, to clear the page's highlight. */
static bool
heard_true_end(void)
{
	if (!job.heard_end)
		return false;
	read_journal();
	job.heard_end = job.witnessed_end || prompt_find(queued_field("url"), queued_field("prompt_id"),
	                                                 clock_now() + QUESTION_SECONDS) == PROMPT_ABSENT;
	job.next_question = 0;
	return job.heard_end;
}

static const char *
await_end(double deadline)
{
	for (double next_look = 0; !heard_true_end(); follow_pass_time(next_look)) {
		obey_stop_signal();
		if (clock_now() < next_look)
			continue;
		next_look = clock_now() + TICK_SECONDS;
		if (socket_overflowed() || job.given_up)
			return WATCH_LOST;
		const char *outcome = look_for_death();
		if (!outcome && (is_overdue(deadline) || clock_now() >= job.next_question))
			outcome = ask_history(QUESTION_SECONDS);
		if (outcome)
			return outcome;
		if (is_overdue(deadline))
			return WATCH_TIMEOUT;
	}
	return WATCH_FINISHED;
}

static const char *
cancel_overdue(void)
{
	json_set(job.watched, "stacks", stacks_take(queued_field("url")));
	enum prompt_place place =
	    prompt_cancel(queued_field("url"), queued_field("prompt_id"), clock_now() + INTERRUPT_SECONDS);

	if (place == PROMPT_PENDING && plan_is_attached())
		return because(WATCH_LOST, "the server was busy with other prompts until the timeout");
	if (place == PROMPT_ABSENT && queued_was_accepted(job.queued))
		return ask_history(DYING_SECONDS)
		           ? WATCH_FINISHED
		           : because(WATCH_LOST, "the prompt vanished from the server's queue");
	json_set_flag(job.watched, "interrupted_by_us", place == PROMPT_RUNNING);
	const char *outcome = await_end(clock_now() + INTERRUPT_SECONDS);
	if (same(outcome, WATCH_CRASHED) || same(outcome, WATCH_WORKER_DEAD))
		return outcome;
	json_set_flag(job.watched, "deaf", !same(outcome, WATCH_FINISHED));
	return WATCH_TIMEOUT;
}

/* Some failures are told by an event alone. */
static void
let_events_catch_up(void)
{
	double deadline = clock_now() + (job.relay ? job.relay_lag : LAG_SECONDS);

	while (job.heard_throughout && !job.heard_end && clock_now() < deadline)
		follow_pass_time(deadline);
}

static const char *
watch_prompt(void)
{
	double left = json_number(job.queued, "posted_at") + plan()->timeout - clock_wall();

	if (!queued_was_accepted(job.queued) && !queued_was_unanswered(job.queued))
		return queued_was_skipped(job.queued) ? WATCH_SKIPPED : WATCH_NOT_QUEUED;
	job.next_question = job.heard_throughout ? clock_now() + 2 : 0;
	wake_on_stop_signals();
	const char *outcome = await_end(clock_now() + left);
	if (same(outcome, WATCH_FINISHED))
		let_events_catch_up();
	else if (same(outcome, WATCH_TIMEOUT))
		outcome = cancel_overdue();
	read_journal();
	if (job.given_up)
		return because(WATCH_LOST, job.given_up);
	/* Also when a new socket, or the history, has told of the end since. */
	if (socket_overflowed() || job.result_bytes > JSON_MAX_BYTES)
		return refuse_results();
	return outcome;
}

static void
publish_evidence(const char *outcome)
{
	const char *log = log_excerpt_since(queued_field("url"), json_get(job.queued, "log_start"));

	file_write(job_path(job.workflow, "events.ndjson"), buf_text(&job.events), job.events.length);
	buf_free(&job.events);
	file_write(job_log_path(job.workflow, ".log"), log, strlen(log));
	if (file_exists(job.journal))
		file_copy(job.journal, job_path(job.workflow, "witness.ndjson"));
	json_set(job.watched, "resources",
	         memory_finish(&job.memory, job_log_path(job.workflow, "_resources.csv")));
	json_set_string(job.watched, "prompt_id", queued_field("prompt_id"));
	json_set_string(job.watched, "outcome", outcome);
	json_set_flag(job.watched, "disk_full",
	              disk_is_nearly_full(rundir_workspace()) || disk_is_nearly_full(rundir_tree_place()));
	logged_exceptions_take(json_set(job.watched, "findings", json_new_array()));
	if (same(outcome, WATCH_FINISHED) && !job.witnessed_end)
		JSON_EACH (id, prompt_ids_of_client(queued_field("url"), queued_field("client_id"),
		                                    clock_now() + QUESTION_SECONDS))
			note_successor(json_as_string(id));
}

json *
follow_one(json *queued)
{
	job.queued = queued;
	job.journal = witness_journal(queued_field("prompt_id"));
	const char *outcome = watch_prompt();
	json_set_number(job.watched, "ended_at", clock_wall());
	publish_evidence(outcome);
	if (same(outcome, WATCH_CRASHED) || same(outcome, WATCH_WORKER_DEAD) ||
	    json_flag(job.watched, "deaf") || job.has_refused_results)
		server_halt();
	return job.watched;
}
