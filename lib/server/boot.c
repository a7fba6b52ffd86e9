#include "server/boot.h"

#include <arpa/inet.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/proc.h"
#include "base/text.h"
#include "protect/protection.h"
#include "run/lines.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "run/server_flags.h"
#include "run/step.h"
#include "run/witness.h"
#include "server/guard.h"
#include "server/http.h"
#include "server/hub_helper.h"
#include "server/log_writer.h"
#include "server/secrets.h"
#include "server/stacks.h"
#include "server/standby.h"

#define STOP_GRACE_SECONDS 0.4
#define PORT_ATTEMPTS 3

static struct keeper *keeper;
static struct proc process;
static struct command command;
static int port;
static struct boot_options options;
struct server kept_server;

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
	list_extend(&argv, server_flags(install->comfyui_dir, options.simulates_gpu).items);
	list_extend(&argv, extra.items);
	return argv;
}

/* Only such a boot can be a standby's. */
static bool
is_usual(void)
{
	return !options.without_secrets && !options.under_rules && !options.simulates_gpu;
}

static void
spawn(const struct installation *install)
{
	static int boots, masks, rules;
	int log = serverlog_open();
	struct list argv = server_arguments(install), env = server_environment(install);

	list_add(&env, witness_install(install->custom_nodes_dir));
	lines_add_setting(&env, install);
	if (!boots) {
		protection_enter();
		masks = server_secrets_open_masks();
		rules = guard_open_rules(install);
	}
	protection_add_settings(&env);
	if (options.under_rules)
		guard_add_settings(&env);
	if (options.simulates_gpu)
		list_add(&env, "CT_SIMULATED_GPU=1");
	if (options.without_secrets)
		server_secrets_unset(&env);
	else if (masks)
		list_add(&env, "CT_WITNESS_MASKS=3");
	kept_server = (struct server){
	    .state = SERVER_BOOTING,
	    .url = strf("http://127.0.0.1:%d", port),
	    .boot = strf("%ld.%d", (long)getpid(), ++boots),
	    .simulates_gpu = options.simulates_gpu,
	    .keeper = getpid(),
	    .log_offset = file_size(run_path("server.log")),
	    .log_lags = serverlog_is_filtered(),
	};
	trace("starting %s", list_join(&argv, " "));
	command = (struct command){
	    .argv = argv.items,
	    .folder = install->comfyui_dir,
	    .env = env.items,
	    .fds = {0, log, log, options.without_secrets ? 0 : masks, [GUARD_RULES_FD] = rules},
	    .prepare = options.under_rules ? guard_enforce_rules : NULL};
	if (!is_usual() || !standby_take_over(&command, &process))
		process = proc_start(&command);
	server_publish(&kept_server);
}

void
boot_end(enum server_state state, const char *ending)
{
	proc_stop(&process, STOP_GRACE_SECONDS);
	hub_helper_stop();
	proc_kill_descendants();
	serverlog_finish();
	kept_server.state = state;
	if (ending) {
		kept_server.ending = ending;
		trace("the server %s", ending);
	}
	server_publish(&kept_server);
}

void
boot_notice_exit(void)
{
	serverlog_catch_up();
	proc_reap_strays(&process);
	if (process.group && proc_wait(&process, 0))
		boot_end(SERVER_EXITED, proc_describe_end(&process));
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
	json *state = http_json(http_get(kept_server.url, "/ct/state", deadline));
	bool ours = path_within(json_string(state, "journals"), rundir()) != NULL;

	json_free(state);
	return ours;
}

/* Until ComfyUI binds the port, anyone may take it. Our main.py lies in a tree of this run alone. */
static bool
answers_as_ours(const struct installation *install, double deadline)
{
	json *stats = http_json(http_get(kept_server.url, "/system_stats", deadline));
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

	while (kept_server.state == SERVER_BOOTING && !keeper_must_stop(keeper)) {
		if (answers_as_ours(install, deadline)) {
			kept_server.state = SERVER_READY;
			if (plan()->watch && is_usual())
				kept_server.standby = standby_prepare(&command, install);
			server_publish(&kept_server);
		} else if (clock_now() > deadline) {
			stacks_dump(process.pid);
			boot_end(SERVER_EXITED,
			         strf("was not listening after %g s ([test] boot_timeout)", timeout));
		} else {
			proc_wait(&process, clock_now() + 0.02);
			boot_notice_exit();
		}
	}
}

void
boot_server(struct keeper *self, struct boot_options wanted)
{
	const struct installation *install = installation_need();

	keeper = self;
	options = wanted;
	http_give_up_when(waiting_is_pointless);
	for (int attempt = 0; attempt < PORT_ATTEMPTS; attempt++) {
		port = free_port(port);
		spawn(install);
		await_listening(install);
		bool port_was_taken = kept_server.state == SERVER_EXITED && free_port(port) != port;
		if (!port_was_taken)
			return;
	}
	die(EXIT_TOOL, "other programs took each of %d ports while ComfyUI booted", PORT_ATTEMPTS);
}

void
boot_dump_stacks(void)
{
	stacks_dump(process.pid);
}
