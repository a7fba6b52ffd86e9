#include "server/keeper.h"

#include <arpa/inet.h>
#include <netinet/in.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/proc.h"
#include "base/secret.h"
#include "base/text.h"
#include "run/plan.h"
#include "run/private.h"
#include "run/protection.h"
#include "run/rundir.h"
#include "run/server_flags.h"
#include "run/step.h"
#include "run/witness.h"
#include "server/http.h"
#include "server/log_writer.h"
#include "server/server.h"
#include "server/stacks.h"
#include "server/standby.h"

#define STOP_GRACE_SECONDS 0.4
#define PORT_ATTEMPTS 3
#define IDLE_CHECK_SECONDS 60

static struct keeper *keeper;
static struct proc process;
static struct server server;
static struct command command;
static int port;
static bool without_secrets; /* for this boot alone */

/* The wanted port if it is free, else any that is. An open page survives a restart on the same port. */
static int
free_port(int wanted)
{
	struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons((uint16_t)wanted)};
	socklen_t size = sizeof(address);
	int probe = socket(AF_INET, SOCK_STREAM, 0), yes = 1;

	address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
	setsockopt(probe, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof(yes));
	bool bound = bind(probe, (struct sockaddr *)&address, size) == 0 &&
	             getsockname(probe, (struct sockaddr *)&address, &size) == 0;
	if (!bound && !wanted)
		die(EXIT_TOOL, "cannot get a port on 127.0.0.1:");
	close(probe);
	return bound ? ntohs(address.sin_port) : free_port(0);
}

static char *
entry_script(const struct installation *install)
{
	return strf("%s/main.py", install->comfyui_dir);
}

static struct list
server_arguments(const struct installation *install)
{
	struct list argv = {0}, extra = install->server_args;

	list_extend(&argv, WORDS(install->python, entry_script(install), "--listen", "127.0.0.1", "--port",
	                         strf("%d", port)));
	list_extend(&argv, server_flags(install->comfyui_dir).items);
	list_extend(&argv, extra.items);
	return argv;
}

/* For the witness, which writes into the run directory by itself. 0 when there is nothing to mask. */
static int
open_masks(void)
{
	struct secrets secrets = secrets_known();
	json *masks = json_new_object();

	for (size_t i = 0; i < secrets.count; i++)
		LIST_EACH (spelling, secrets.items[i].spellings)
			if (!secrets.items[i].withheld)
				json_set_string(masks, spelling, secrets.items[i].mask);
	if (!json_count(masks))
		return 0;
	const char *text = json_text(masks);
	return file_open_holding(rundir_workspace(), text, strlen(text));
}

static bool
holds_secret(const char *setting)
{
	struct secrets secrets = secrets_known();

	for (size_t i = 0; i < secrets.count; i++)
		if (contains(setting, secrets.items[i].value))
			return true;
	return false;
}

static void
unset_secrets(struct list *env)
{
	extern char **environ;
	struct list settings = {0};

	list_extend(&settings, (const char *const *)environ);
	list_extend(&settings, env->items);
	LIST_EACH (setting, settings)
		if (holds_secret(setting))
			list_add(env, copy_bytes(setting, strcspn(setting, "=")));
}

static void
spawn(const struct installation *install)
{
	static int boots, masks;
	int log = serverlog_open();
	struct list argv = server_arguments(install), env = server_environment(install);

	if (!boots)
		masks = open_masks();
	if (without_secrets)
		unset_secrets(&env);
	else if (masks)
		list_add(&env, "CT_WITNESS_MASKS=3");
	list_add(&env, witness_install(install->custom_nodes_dir));
	protection_enter(&env);
	server = (struct server){
	    .state = SERVER_BOOTING,
	    .url = strf("http://127.0.0.1:%d", port),
	    .boot = strf("%ld.%d", (long)getpid(), ++boots),
	    .keeper = getpid(),
	    .log_offset = file_size(run_path("server.log")),
	    .log_lags = serverlog_is_filtered(),
	};
	trace("starting %s", list_join(&argv, " "));
	command = (struct command){.argv = argv.items,
	                           .folder = install->comfyui_dir,
	                           .env = env.items,
	                           .fds = {0, log, log, without_secrets ? 0 : masks}};
	if (without_secrets || !standby_take_over(&command, &process))
		process = proc_start(&command);
	server_publish(&server);
}

static void
end_server(enum server_state state, const char *ending)
{
	proc_stop(&process, STOP_GRACE_SECONDS);
	proc_kill_descendants();
	serverlog_finish();
	server.state = state;
	if (ending) {
		server.ending = ending;
		trace("the server %s", ending);
	}
	server_publish(&server);
}

static void
notice_exit(void)
{
	serverlog_catch_up();
	proc_reap_strays(&process);
	if (process.group && proc_wait(&process, 0))
		end_server(SERVER_EXITED, proc_describe_end(&process));
}

static bool
waiting_is_pointless(void)
{
	serverlog_catch_up();
	return keeper_must_stop(keeper) || (process.group && proc_wait(&process, 0));
}

static bool
has_our_witness(double deadline)
{
	json *state = http_json(http_get(server.url, "/ct/state", deadline));
	bool ours = path_within(json_string(state, "journals"), rundir()) != NULL;

	json_free(state);
	return ours;
}

/* Until ComfyUI binds the port, anyone may take it. Our main.py lies in a tree of this run alone. */
static bool
answers_as_ours(const struct installation *install, double deadline)
{
	json *stats = http_json(http_get(server.url, "/system_stats", deadline));
	json *argv = json_get(json_get(stats, "system"), "argv");
	/* A pack may have replaced sys.argv. */
	bool ours = stats && (json_includes(argv, entry_script(install)) || has_our_witness(deadline));

	json_free(stats);
	return ours;
}

static void
await_listening(const struct installation *install)
{
	double timeout = plan()->boot_timeout, deadline = clock_now() + timeout;

	while (server.state == SERVER_BOOTING && !keeper_must_stop(keeper)) {
		if (answers_as_ours(install, deadline)) {
			server.state = SERVER_READY;
			if (plan()->watch && !without_secrets)
				server.standby = standby_prepare(&command, install);
			server_publish(&server);
		} else if (clock_now() > deadline) {
			stacks_dump(process.pid);
			end_server(SERVER_EXITED,
			           strf("was not listening after %g s ([test] boot_timeout)", timeout));
		} else {
			proc_wait(&process, clock_now() + 0.02);
			notice_exit();
		}
	}
}

static void
boot(void)
{
	const struct installation *install = installation_need();

	for (int attempt = 0; attempt < PORT_ATTEMPTS; attempt++) {
		port = free_port(port);
		spawn(install);
		await_listening(install);
		bool port_was_taken = server.state == SERVER_EXITED && free_port(port) != port;
		if (!port_was_taken)
			return;
	}
	die(EXIT_TOOL, "other programs took each of %d ports while ComfyUI booted", PORT_ATTEMPTS);
}

static bool
is_busy(void)
{
	if (server.state != SERVER_READY)
		return false;
	json *queue = http_json(http_get(server.url, "/prompt", clock_now() + 5));
	bool busy = json_number(json_get(queue, "exec_info"), "queue_remaining") > 0;
	json_free(queue);
	return busy;
}

static bool
has_idled_out(bool just_used)
{
	static double last_use, next_check;
	static off_t logged;

	if (just_used || last_use == 0)
		last_use = clock_now();
	if (keeper->owner_pipe >= 0 || clock_now() < next_check)
		return false;
	next_check = clock_now() + IDLE_CHECK_SECONDS;
	/* Every prompt is logged, so this sees the short ones too. */
	off_t size = file_size(run_path("server.log"));
	if (size != logged || is_busy())
		last_use = clock_now();
	logged = size;
	return clock_now() - last_use > KEEPER_IDLE_SECONDS;
}

static void
answer_with_failure(enum exit_code code, const char *cause)
{
	json *reply = json_new_object();

	(void)code;
	standby_dismiss();
	json_set_string(reply, "error", cause);
	mailbox_answer(&keeper->mailbox, reply);
}

static bool
serve_request(void)
{
	json *request = mailbox_take(&keeper->mailbox);

	if (!request)
		return false;
	if (same(json_string(request, "command"), "halt") && server.boot)
		end_server(SERVER_HALTED, NULL);
	if (same(json_string(request, "command"), "dump") && server.state == SERVER_READY)
		stacks_dump(process.pid);
	if (starts_with(json_string(request, "command"), "start") && server.state != SERVER_READY) {
		without_secrets = same(json_string(request, "command"), "start without secrets");
		boot();
	}
	/* This is all that "sync" asks for. */
	serverlog_catch_up();
	mailbox_answer(&keeper->mailbox, json_new_object());
	json_free(request);
	return true;
}

static void
withdraw_secrets(void)
{
	private_save(PRIVATE_SERVER, NULL);
}

/* By hand, the programs that use this server may be run from a shell that lacks our variables. */
static void
share_secrets(void)
{
	struct secrets secrets = secrets_known();
	json *shared = json_new_array();

	for (size_t i = 0; i < secrets.count; i++) {
		if (secrets.items[i].withheld)
			continue;
		json *secret = json_add(shared, json_new_object());
		json_set_string(secret, "name", secrets.items[i].name);
		json_set_string(secret, "value", secrets.items[i].value);
	}
	private_save(PRIVATE_SERVER, json_count(shared) ? shared : NULL);
	atexit(withdraw_secrets);
}

static double
seconds_between_looks(void)
{
	return serverlog_is_filtered() && process.group ? SERVERLOG_LAG_SECONDS : IDLE_CHECK_SECONDS;
}

void
keep_server(struct keeper *self)
{
	keeper = self;
	if (keeper->owner_pipe < 0)
		share_secrets();
	msg_on_death(answer_with_failure);
	http_give_up_when(waiting_is_pointless);
	while (!keeper_must_stop(keeper)) {
		notice_exit();
		bool served = serve_request();
		if (has_idled_out(served))
			break;
		if (!served)
			keeper_poll(keeper, NULL, 0, clock_now() + seconds_between_looks());
	}
	standby_dismiss();
	proc_stop(&process, STOP_GRACE_SECONDS);
	serverlog_finish();
}
