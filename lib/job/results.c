#include "job/results.h"

#include "base/clock.h"
#include "base/file.h"
#include "job/outputs.h"
#include "run/rundir.h"
#include "server/prompt.h"

#define HISTORY_SECONDS 60

struct reply
results_save_history(const char *job, const json *queued)
{
	struct reply reply = prompt_history(json_string(queued, "url"), json_string(queued, "prompt_id"),
	                                    clock_now() + HISTORY_SECONDS);

	if (prompt_history_is_written(&reply))
		file_write(job_path(job, "history.json"), reply.body.data, reply.body.length);
	buf_free(&reply.body);
	return reply;
}

json *
results_save_outputs(const char *job, const json *queued, const json *history_entry)
{
	json *saved = json_load(job_path(job, "outputs.json"));

	if (saved)
		return saved;
	saved = json_new_object();
	json *findings = json_set(saved, "findings", json_new_array());
	json_set(
	    saved, "outputs",
	    outputs_save(strf("jobs/%s/outputs", job), json_string(queued, "url"), history_entry, findings));
	json_save(job_path(job, "outputs.json"), saved);
	return saved;
}
