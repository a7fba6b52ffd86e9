#include "job/continuation.h"

#include <string.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/text.h"
#include "job/follow.h"
#include "job/outputs.h"
#include "job/submit.h"
#include "run/job.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "server/log_excerpt.h"
#include "server/prompt.h"
#include "server/server.h"

#define QUESTION_SECONDS 30
#define MAX_PARTS 1000

/* A node may also run a prompt of its own, outside the queue. The id becomes a file's name. */
static bool
went_through_queue(const char *url, const char *prompt_id)
{
	double deadline = clock_now() + QUESTION_SECONDS;

	if (!same(prompt_id, http_escape(path_safe_name(prompt_id))))
		return false;
	if (prompt_find(url, prompt_id, deadline) != PROMPT_ABSENT)
		return true;
	struct reply history = prompt_history(url, prompt_id, deadline);
	bool is_written = prompt_history_is_written(&history) || history.too_large;
	buf_free(&history.body);
	return is_written;
}

/* A later part may end the server. */
static void
save_results(const char *job)
{
	json *queued = json_load(job_path(job, "queued.json"));

	outputs_save_history(job, queued);
	json *history = json_load(job_path(job, "history.json"));
	if (history)
		json_free(outputs_of_job(job, queued, json_get(history, json_string(queued, "prompt_id"))));
	json_free(history);
	json_free(queued);
}

/* It shares the first prompt's deadline, and may use its results. */
static json *
follow_part(const char *job, const char *part, const json *first, const char *prompt_id)
{
	json *queued = submit_prepare_again(first);

	json_carry(queued, first, "posted_at");
	json_carry(queued, first, "status");
	json_set_string(queued, "prompt_id", prompt_id);
	json_set_string(json_set(queued, "reply", json_new_object()), "prompt_id", prompt_id);
	job_copy_prompt(job, part);
	json_save(job_path(part, "queued.json"), queued);
	follow_begin(part, queued);
	return follow_one(queued);
}

/* What a workflow goes on queuing would run into the next one. */
static void
stop_successors(const json *first)
{
	const char *url = json_string(first, "url");
	double deadline = clock_now() + QUESTION_SECONDS;

	if (!plan_is_attached())
		server_halt();
	else
		JSON_EACH (id, prompt_ids_of_client(url, json_string(first, "client_id"), deadline))
			prompt_cancel(url, json_as_string(id), deadline);
}

static const char *
give_up(json *watched, const char *outcome, const char *detail)
{
	json_set_string(watched, "outcome", outcome);
	json_set_string(watched, "detail", detail);
	return outcome;
}

const char *
follow_to_end(const char *job, json *queued)
{
	json *watched = follow_one(queued), *parts = json_set(watched, "parts", json_new_array());
	struct list due = json_strings(json_get(watched, "successors"));
	const char *outcome = json_string(watched, "outcome");
	double deadline = json_number(queued, "posted_at") + plan()->timeout;

	for (size_t i = 0; i < due.count && same(outcome, WATCH_FINISHED); i++) {
		if (!went_through_queue(json_string(queued, "url"), due.items[i]))
			continue;
		save_results(json_count(parts) ? json_as_string(json_at(parts, json_count(parts) - 1)) : job);
		const char *part = strf("%s/" JOB_PARTS "/%zu", job, json_count(parts) + 2);
		json *of_part = follow_part(job, part, queued, due.items[i]);
		JSON_EACH (id, json_get(of_part, "successors"))
			if (!list_has(&due, json_as_string(id)) &&
			    !same(json_as_string(id), json_string(queued, "prompt_id")))
				list_add(&due, json_as_string(id));
		json_add_string(parts, part);
		outcome = json_string(of_part, "outcome");
		bool goes_on = same(outcome, WATCH_FINISHED) && i + 1 < due.count;
		if (goes_on && clock_wall() > deadline)
			outcome = give_up(of_part, WATCH_TIMEOUT, NULL);
		else if (goes_on && json_count(parts) + 1 == MAX_PARTS)
			outcome = give_up(of_part, WATCH_LOST,
			                  strf("it queued itself past the limit of %d parts", MAX_PARTS));
		json_save(job_path(part, "watched.json"), of_part);
	}
	if (due.count && !same(outcome, WATCH_FINISHED))
		stop_successors(queued);
	if (json_count(parts)) {
		const char *log =
		    log_excerpt_since(json_string(queued, "url"), json_get(queued, "log_start"));
		file_write(job_log_path(job, ".log"), log, strlen(log));
	}
	json_save(job_path(job, "watched.json"), watched);
	return outcome;
}
