#include "run/job.h"

#include "base/text.h"
#include "run/rundir.h"

int
watch_exit_code(const char *outcome)
{
	return same(outcome, WATCH_FINISHED) ? EXIT_PASSED
	       : same(outcome, WATCH_LOST)   ? EXIT_TOOL
	                                     : EXIT_PACK;
}

int
verdict_exit_code(const json *verdict)
{
	const char *fault = json_string(verdict, "fault");

	if (same(json_string(verdict, "status"), "pass"))
		return EXIT_PASSED;
	return same(fault, "pack") ? EXIT_PACK : same(fault, "usage") ? EXIT_USAGE : EXIT_TOOL;
}

char *
job_log_path(const char *job, const char *suffix)
{
	return run_path(contains(job, "/") ? "jobs/%s/server%s" : "logs/%s%s", job, suffix);
}

bool
queued_was_accepted(const json *queued)
{
	return json_number(queued, "status") == 200 && json_string(json_get(queued, "reply"), "prompt_id");
}

bool
queued_was_unanswered(const json *queued)
{
	return json_has(queued, "status") && json_number(queued, "status") == 0;
}
