#include "editor/worker.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "browser/browser.h"
#include "run/keeper.h"
#include "run/rundir.h"

static pid_t worker;
static const char *answer_file;

static void
hand_back(const char *key, json *value)
{
	json *answer = json_new_object();

	msg_on_death(NULL);
	json_set(answer, key, value);
	json_save(answer_file, answer);
	keeper_stop(KEEPER_SECOND_BROWSER);
	_exit(EXIT_PASSED);
}

static void
hand_back_cause(enum exit_code code, const char *cause)
{
	(void)code;
	hand_back("error", json_object_new_string(cause));
}

static void
stop_worker(void)
{
	if (worker > 0 && kill(worker, SIGKILL) == 0)
		waitpid(worker, NULL, 0);
	worker = 0;
	file_remove(answer_file);
}

void
worker_start(json *(*work)(void *), void *context)
{
	answer_file = live_path("worker-%ld.json", (long)getpid());
	fflush(NULL);
	if ((worker = fork()) < 0)
		die(EXIT_TOOL, "cannot start a process:");
	if (worker > 0) {
		atexit(stop_worker);
		return;
	}
	msg_on_death(hand_back_cause);
	/* So that its browser ends with it, however it ends. */
	keeper_hold_owner_pipe();
	browser_use_second();
	hand_back("result", work(context));
}

json *
worker_finish(void)
{
	waitpid(worker, NULL, 0);
	worker = 0;
	json *answer = json_load(answer_file);
	file_remove(answer_file);
	if (!json_has(answer, "result"))
		die(EXIT_TOOL, "%s",
		    json_string_or(answer, "error", "a process of ct-editor was killed; run again"));
	return json_get(answer, "result");
}
