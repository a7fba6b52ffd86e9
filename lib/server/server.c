#include "server/server.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/home.h"
#include "base/proc.h"
#include "base/text.h"
#include "run/installed_code.h"
#include "run/keeper.h"
#include "run/plan.h"
#include "run/private.h"
#include "run/rundir.h"
#include "run/simulated_gpu.h"
#include "run/step.h"
#include "server/guard.h"

/* ct-serve keeps the boot's deadline. This only outlasts it. */
#define START_MARGIN_SECONDS 60
/* Unloading torch takes a dying server seconds. */
#define EXIT_SECONDS 15
#define SYNC_SECONDS 10

static const char *const state_names[] = {
    [SERVER_ABSENT] = "absent", [SERVER_BOOTING] = "booting", [SERVER_READY] = "ready",
    [SERVER_EXITED] = "exited", [SERVER_HALTED] = "halted",   [SERVER_UNGUARDABLE] = "unguardable",
};

const char *
server_state_name(enum server_state state)
{
	return state_names[state];
}

static const char *
record_path(void)
{
	static const char *path;

	return path ? path : (path = live_path("server.json"));
}

struct server
server_look(void)
{
	if (plan_is_attached())
		return (struct server){.state = SERVER_READY, .url = plan()->server_url, .boot = "attached"};
	struct server server = {.keeper = mailbox_owner(KEEPER_SERVER), .record = json_load(record_path())};
	/* The record of a keeper that died says nothing about its successor. */
	if (!server.keeper || json_number(server.record, "keeper") != server.keeper)
		return server;
	for (enum server_state state = 0; state < COUNT(state_names); state++)
		if (same(state_names[state], json_string(server.record, "state")))
			server.state = state;
	server.url = json_string(server.record, "url");
	server.boot = json_string(server.record, "boot");
	server.ending = json_string(server.record, "ending");
	server.guard = (enum guard)json_number(server.record, "guard");
	server.simulates_gpu = json_flag(server.record, "simulates_gpu");
	server.standby = (pid_t)json_number(server.record, "standby");
	server.log_offset = (off_t)json_number(server.record, "log_offset");
	server.log_lags = json_flag(server.record, "log_lags");
	return server;
}

void
server_forget(struct server *server)
{
	json_free(server->record);
	*server = (struct server){0};
}

bool
server_is_down(void)
{
	struct server server = server_look();
	bool down = server.state != SERVER_READY;

	server_forget(&server);
	return down;
}

struct server
server_await_exit(void)
{
	double deadline = clock_now() + (plan_is_attached() ? 0 : EXIT_SECONDS);

	while (!server_is_down() && clock_now() < deadline)
		clock_pause(0.02);
	return server_look();
}

void
server_publish(const struct server *server)
{
	json *record = json_new_object();

	json_set_string(record, "state", state_names[server->state]);
	json_set_string(record, "url", server->url);
	json_set_string(record, "boot", server->boot);
	json_set_string(record, "ending", server->ending);
	json_set_number(record, "keeper", server->keeper);
	json_set_number(record, "guard", server->guard);
	json_set_flag(record, "simulates_gpu", server->simulates_gpu);
	json_set_number(record, "standby", server->standby);
	json_set_number(record, "log_offset", (double)server->log_offset);
	json_set_flag(record, "log_lags", server->log_lags);
	json_save(record_path(), record);
	json_free(record);
}

static void
show_boot(struct capture *capture)
{
	show_progress("%4.0f s  booting ComfyUI", clock_now() - *(double *)capture->context);
}

static void
run_ct_serve(void)
{
	double started = clock_now();
	struct capture said = {.progress = show_boot, .context = &started};
	int code =
	    proc_run(&(struct command){.argv = WORDS(home_program("ct-serve"), "-d", rundir(), "start")},
	             plan()->boot_timeout + 2 * START_MARGIN_SECONDS, &said);

	terminal_clear_progress();
	if (code != EXIT_PASSED && code != EXIT_PACK)
		die(code == EXIT_USAGE ? EXIT_USAGE : EXIT_TOOL, "%s",
		    said.err.length ? text_trim(said.err.data) : strf("ct-serve %s", said.ending));
}

static enum guard
wanted_guard(void)
{
	return step_in_hand() && !plan_is_attached() ? levels[step_in_hand()->level].guard : GUARD_OFF;
}

/* As it is closed, a page may still post what ct did to it. */
static void
end_guarded_level(void)
{
	if (levels[step_in_hand()->level].runs_scripts)
		keeper_stop(KEEPER_BROWSER);
	/* The api level calls no node, and the next has the same guard. */
	if (step_in_hand()->level != LEVEL_API || !(plan()->levels & LEVEL_BIT(LEVEL_INSTANTIATION)))
		server_halt();
}

struct server
server_try_start(void)
{
	struct server server = server_look();

	installed_code_check();
	if (wanted_guard() && !json_has(step_in_hand()->facts, "guard")) {
		atexit(end_guarded_level);
		json_set_string(step_in_hand()->facts, "guard", guard_means());
	}
	if (server.state == SERVER_READY && server.guard == wanted_guard() &&
	    server.simulates_gpu == simulated_gpu_is_due())
		return server;
	if (!wanted_guard() || server.state == SERVER_ABSENT)
		run_ct_serve();
	server_forget(&server);
	if (!wanted_guard())
		return server_look();
	server_ask_keeper("start");
	server = server_look();
	if (server.state == SERVER_UNGUARDABLE)
		exit(step_skip("what the pack starts or opens as it loads would escape the guard, and it "
		               "does not load under the guard; see server.log"));
	return server;
}

const char *
server_revive(void)
{
	struct server server = server_try_start();

	if (server.state != SERVER_READY)
		die(EXIT_TOOL, "the server did not start again: it %s. Its log ends:\n%s",
		    server.ending ? server.ending : "lost its keeper",
		    server_log_tail(server.log_offset, 10));
	return server.url;
}

void
server_ask_keeper(const char *command)
{
	/* A guard may take a second boot. */
	double deadline = clock_now() + 2 * (plan()->boot_timeout + START_MARGIN_SECONDS);
	json *request = mailbox_request(command);

	json_set_number(request, "guard", wanted_guard());
	json_set_flag(request, "simulates_gpu", simulated_gpu_is_due());
	json *reply = mailbox_ask(KEEPER_SERVER, request, deadline);
	if (json_string(reply, "error"))
		die(EXIT_TOOL, "%s", json_string(reply, "error"));
	json_free(reply);
}

void
server_halt(void)
{
	server_ask_keeper("halt");
}

struct list
server_environment(const struct installation *install)
{
	struct list env = {0};

	list_extend(&env, WORDS("PYTHONUNBUFFERED=1", "PYTHONFAULTHANDLER=1",
	                        "PYTHONIOENCODING=utf-8:backslashreplace"));
	JSON_EACH_KEY (name, value, install->server_env)
		list_add(&env, strf("%s=%s", name, json_object_get_string(value)));
	const json *values = private_load(PRIVATE_ENV_VARS);
	LIST_EACH (name, install->env_vars) {
		const char *value = json_string(values, name);
		if (!value)
			die(EXIT_USAGE,
			    "the cache no longer has the pack's [env_vars]; run ct-install again");
		list_add(&env, strf("%s=%s", name, value));
	}
	/* --cpu binds only ComfyUI. Packs that parse this as a number would fail on an empty value. */
	if (!plan()->cuda)
		list_add(&env, "CUDA_VISIBLE_DEVICES=-1");
	return env;
}

void
server_sync_log(void)
{
	struct server server = server_look();

	if (server.log_lags && server.state == SERVER_READY)
		json_free(mailbox_ask(KEEPER_SERVER, mailbox_request("sync"), clock_now() + SYNC_SECONDS));
	server_forget(&server);
}

char *
server_log_tail(off_t offset, int lines)
{
	struct buf tail = {0};

	file_read_from(run_path("server.log"), offset, 8 * KIB, &tail);
	return text_last_lines(text_printable(tail.data, tail.length), lines);
}
