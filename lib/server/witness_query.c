#include "server/witness_query.h"

#include "base/clock.h"
#include "base/text.h"
#include "judge/traceback.h"
#include "run/plan.h"
#include "server/http.h"
#include "server/log_excerpt.h"
#include "server/server.h"
#include "server/stacks.h"

static const char *
explain_silence(const struct reply *reply, bool overdue, struct patience patience)
{
	if (reply->outcome == HTTP_ANSWERED)
		return strf("made the server answer %s", http_describe(reply));
	struct server server = overdue ? server_look() : server_await_exit();
	if (server.ending)
		return strf("crashed the server: it %s", server.ending);
	if (!overdue)
		die(EXIT_TOOL, "lost the server: %s", reply->error);
	return strf("did not return within %g s (%s)", patience.seconds, patience.setting);
}

json *
witness_query(const char *route, const char *json_body, struct patience patience)
{
	const char *url = server_revive();
	json *mark = log_excerpt_mark(url);
	double deadline = clock_now() + patience.seconds;

	http_give_up_when(server_is_down);
	struct reply reply = http_post(url, route, json_body, deadline);
	json *answer = http_json(reply);
	if (answer)
		return answer;
	answer = json_new_object();
	bool overdue = clock_now() >= deadline;
	json_set_string(answer, "mishap", explain_silence(&reply, overdue, patience));
	const char *stack = overdue ? traceback_of_hang(stacks_take(url), plan()->pack.name) : NULL;
	json_set_string(answer, "traceback",
	                stack ? stack : traceback_of_death(log_excerpt_since(url, mark)));
	server_halt();
	return answer;
}
