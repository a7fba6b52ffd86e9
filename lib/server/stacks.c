#include "server/stacks.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/text.h"
#include "run/plan.h"
#include "run/witness.h"
#include "server/http.h"
#include "server/server.h"

#define ANSWER_SECONDS 2.0
/* A dump has no end mark, and takes far less than this. */
#define SETTLE_SECONDS 0.05

void
stacks_dump(pid_t server)
{
	const char *path = witness_stacks_file();
	double deadline = clock_now() + ANSWER_SECONDS;

	if (truncate(path, 0) < 0 || kill(server, SIGURG) < 0)
		return;
	for (off_t seen = 0; clock_now() < deadline;) {
		clock_pause(SETTLE_SECONDS);
		off_t size = file_size(path);
		if (size && size == seen)
			return;
		seen = size;
	}
}

json *
stacks_dumped(void)
{
	struct buf dump = {0};
	json *stacks = json_new_array();

	file_read_from(witness_stacks_file(), 0, MIB, &dump);
	for (const char *at = text_printable(dump.data, dump.length); (at = strstr(at, "(most recent"));) {
		const char *end = strstr(at, "\n\n");
		size_t length = end ? (size_t)(end - at) : strlen(at);
		json_add_string(stacks, strf("Stack %.*s", (int)length, at));
		at += length;
	}
	return stacks;
}

/* The dump comes second: it has no tasks, and is not safe while other threads run Python. */
json *
stacks_take(const char *url)
{
	if (plan_is_attached())
		return NULL;
	struct reply reply = http_get(url, "/ct/stacks", clock_now() + ANSWER_SECONDS);
	if (reply.outcome != HTTP_TIMED_OUT)
		return http_json(reply);
	server_ask_keeper("dump");
	return stacks_dumped();
}
