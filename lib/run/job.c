#include "run/job.h"

#include "base/text.h"

int
watch_exit_code(const char *outcome)
{
	return same(outcome, WATCH_FINISHED) ? EXIT_PASSED
	       : same(outcome, WATCH_LOST)   ? EXIT_TOOL
	                                     : EXIT_PACK;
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
