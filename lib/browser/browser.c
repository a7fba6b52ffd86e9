#include "browser/browser.h"

#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/home.h"
#include "base/proc.h"
#include "base/text.h"
#include "browser/console.h"
#include "browser/page_time.h"
#include "run/keeper.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "run/status.h"
#include "server/server.h"

/* The keeper keeps the deadlines. These outlast its launches, retries and probes. */
#define MOST_PAGE_CALLS 10
#define MARGIN_SECONDS 180

double
browser_load_seconds(void)
{
	return fmin(fmax(plan()->boot_timeout, 20), 120);
}

double
browser_work_seconds(void)
{
	return fmin(fmax(plan()->timeout, 10), BROWSER_LONGEST_WORK_SECONDS);
}

json *
browser_failure(enum exit_code fault, const char *format, ...)
{
	json *reply = json_new_object();
	struct buf error = {0};
	va_list args;

	va_start(args, format);
	buf_vprintf(&error, format, args);
	va_end(args);
	json_set_string(reply, "error", error.data);
	fault_set(reply, fault);
	buf_free(&error);
	return reply;
}

json *
browser_lasting_failure(const char *error)
{
	json *reply = browser_failure(EXIT_TOOL, "%s", error);

	json_set_flag(reply, "lasting", true);
	return reply;
}

json *
browser_send(json *request)
{
	double deadline = clock_now() + MOST_PAGE_CALLS * PAGE_TIME_LONGEST_CALL_SECONDS + MARGIN_SECONDS;
	json *reply = mailbox_ask(KEEPER_BROWSER, request, deadline);

	if (reply)
		return reply;
	keeper_stop(KEEPER_BROWSER);
	return browser_failure(EXIT_TOOL,
	                       "the browser's keeper was stopped or killed while it worked; run again");
}

const char *
browser_start(void)
{
	static const char speaker[] = "ct-browser: ";
	struct capture said = {0};

	if (mailbox_owner(KEEPER_BROWSER))
		return NULL;
	const char *const *argv = WORDS(home_program("ct-browser"), "-d", rundir(), "start");
	if (proc_run(&(struct command){.argv = argv}, MARGIN_SECONDS, &said) == EXIT_PASSED)
		return NULL;
	return starts_with(said.err.data, speaker) ? text_trim(said.err.data + sizeof(speaker) - 1)
	                                           : strf("ct-browser %s", said.ending);
}

/* As server_revive, but it says why not, so that the caller can record that. */
static const char *
start_server(void)
{
	struct server server = server_try_start();
	const char *refusal = NULL;

	if (server.state != SERVER_READY)
		refusal = strf("the server did not start again: it %s; see server.log",
		               server.ending ? server.ending : "lost its keeper");
	server_forget(&server);
	return refusal;
}

/* Each log begins with what the page said while it loaded, where a pack's broken script shows. */
void
browser_log_console(const char *workflow, const json *reply)
{
	char *path = run_path("logs/%s_console.log", workflow);
	struct buf log = {0};

	file_read_from(path, 0, 16 * MIB, &log);
	if (!log.length)
		console_format(&log, json_get(reply, "startup_console"));
	console_format(&log, json_get(reply, "console"));
	file_write(path, buf_text(&log), log.length);
	buf_free(&log);
	free(path);
}

json *
browser_ask(const char *workflow, json *request)
{
	/* Each further try would wait as long, for the same answer. */
	static const char *refusal;

	if (!refusal)
		refusal = start_server();
	if (!refusal)
		refusal = browser_start();
	if (refusal) {
		json_free(request);
		return browser_lasting_failure(refusal);
	}
	json *reply = browser_send(request);
	if (json_flag(reply, "lasting"))
		refusal = copy_string(json_string(reply, "error"));
	browser_log_console(workflow, reply);
	return reply;
}

json *
browser_ask_about_pack(json *request)
{
	const char *refusal = start_server();

	if (refusal || (refusal = browser_start()))
		die(EXIT_TOOL, "%s", refusal);
	json *reply = browser_send(request);
	if (json_has(reply, "error") && fault_of(reply) != EXIT_PACK)
		die(EXIT_TOOL, "%s", json_string(reply, "error"));
	return reply;
}

bool
browser_attach_file(json *input, const char *key, const char *path)
{
	struct buf text = {0};
	bool readable = file_read(path, JSON_MAX_BYTES, &text);

	if (readable)
		json_set_string(input, key, buf_text(&text));
	buf_free(&text);
	return readable;
}
