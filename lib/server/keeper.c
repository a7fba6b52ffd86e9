#include "server/keeper.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/text.h"
#include "run/journal.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "run/witness.h"
#include "server/boot.h"
#include "server/guard.h"
#include "server/http.h"
#include "server/hub_helper.h"
#include "server/log_writer.h"
#include "server/secrets.h"
#include "server/standby.h"

#define IDLE_CHECK_SECONDS 60

static struct keeper *keeper;

static bool
is_busy(void)
{
	if (kept_server.state != SERVER_READY)
		return false;
	json *queue = http_json(http_get(kept_server.url, "/prompt", clock_now() + 5));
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
has_loaded_pack(void)
{
	struct journal boot = journal_load(json_load_lines(witness_journal(WITNESS_BOOT_JOURNAL)));

	JOURNAL_EACH (fact, boot)
		if (fact->ok && same(fact->pack, plan()->pack.name))
			return true;
	return false;
}

/* The guard cannot be switched off, and a pack may have read its secrets as it loaded. */
static void
provide(enum guard guard, bool simulates_gpu)
{
	struct boot_options options = {.without_secrets = guard == GUARD_ISOLATED && server_secrets_exist(),
	                               .simulates_gpu = simulates_gpu};

	if (kept_server.state == SERVER_READY &&
	    (kept_server.guard || options.without_secrets || kept_server.simulates_gpu != simulates_gpu))
		boot_end(SERVER_HALTED, NULL);
	if (kept_server.state != SERVER_READY)
		boot_server(keeper, options);
	if (!guard || kept_server.state != SERVER_READY)
		return;
	if (!guard_switch_on(kept_server.url, guard)) {
		boot_end(SERVER_HALTED, NULL);
		options.under_rules = true;
		boot_server(keeper, options);
		if (kept_server.state != SERVER_READY || !has_loaded_pack()) {
			boot_end(SERVER_UNGUARDABLE, NULL);
			return;
		}
		guard_switch_on(kept_server.url, guard);
	}
	kept_server.guard = guard;
	server_publish(&kept_server);
}

static bool
serve_request(void)
{
	json *request = mailbox_take(&keeper->mailbox);
	const char *command = json_string(request, "command");
	enum guard guard = (enum guard)json_number(request, "guard");
	bool simulates_gpu = json_flag(request, "simulates_gpu");

	if (!request)
		return false;
	if (same(command, "halt") && kept_server.boot)
		boot_end(SERVER_HALTED, NULL);
	if (same(command, "dump") && kept_server.state == SERVER_READY)
		boot_dump_stacks();
	if (same(command, "start") && (kept_server.state != SERVER_READY || kept_server.guard != guard ||
	                               kept_server.simulates_gpu != simulates_gpu))
		provide(guard, simulates_gpu);
	/* This is all that "sync" asks for. */
	serverlog_catch_up();
	mailbox_answer(&keeper->mailbox, json_new_object());
	json_free(request);
	return true;
}

static double
seconds_between_looks(void)
{
	return serverlog_is_filtered() && kept_server.state == SERVER_READY ? SERVERLOG_LAG_SECONDS
	                                                                    : IDLE_CHECK_SECONDS;
}

void
keep_server(struct keeper *self)
{
	keeper = self;
	if (keeper->owner_pipe < 0)
		server_secrets_share();
	msg_on_death(answer_with_failure);
	while (!keeper_must_stop(keeper)) {
		boot_notice_exit();
		bool served = serve_request();
		if (has_idled_out(served))
			break;
		struct pollfd hub = hub_helper_requests();
		if (!served)
			keeper_poll(keeper, &hub, 1, clock_now() + seconds_between_looks());
		if (hub.revents)
			hub_helper_start();
	}
	standby_dismiss();
	if (kept_server.state == SERVER_BOOTING || kept_server.state == SERVER_READY)
		boot_end(SERVER_HALTED, NULL);
}
