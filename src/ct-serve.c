#include "base/text.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "run/step.h"
#include "server/keeper.h"
#include "server/server.h"

static int
start(void)
{
	step_need(LEVEL_INSTALL);
	if (!plan_is_attached()) {
		keeper_start(KEEPER_SERVER, keep_server);
		server_ask_keeper("start");
	}
	struct server server = server_look();
	if (server.state == SERVER_EXITED)
		die(EXIT_PACK, "the server %s. Its log ends:\n%s", server.ending,
		    server_log_tail(server.log_offset, 10));
	if (server.state != SERVER_READY)
		die(EXIT_TOOL, "the server's keeper has died; see %s/session.log", rundir_name);
	say("%s", server.url);
	return EXIT_PASSED;
}

static int
halt(void)
{
	plan();
	server_halt();
	return EXIT_PASSED;
}

static int
restart(void)
{
	if (plan_is_attached())
		die(EXIT_USAGE, "the run is attached to a server that is not ours to restart");
	server_halt();
	return start();
}

static int
status(void)
{
	struct server server = server_look();

	say("%s%s%s", server_state_name(server.state), server.url ? " " : "", server.url ? server.url : "");
	return server.state == SERVER_READY ? EXIT_PASSED : EXIT_PACK;
}

static int
stop(void)
{
	if (!is_rundir(rundir()))
		die(EXIT_USAGE, "%s is not a run directory; name one with -d", rundir_name);
	keeper_stop_all();
	return EXIT_PASSED;
}

int
main(int argc, char **argv)
{
	static const struct {
		const char *name;
		int (*run)(void);
	} commands[] = {
	    {"start", start}, {"halt", halt}, {"restart", restart}, {"status", status}, {"stop", stop}};
	const struct cli_option options[] = {RUNDIR_OPTION, {0}};
	struct list operands = cli_parse(&(struct cli){"ct-serve", "[start|halt|restart|status|stop]",
	                                               "Keep the run's ComfyUI server.", 0, 1, options},
	                                 argc, argv);
	const char *command = operands.count ? operands.items[0] : "start";

	for (size_t i = 0; i < COUNT(commands); i++)
		if (same(commands[i].name, command))
			return commands[i].run();
	die(EXIT_USAGE, "unknown command \"%s\"; use start, halt, restart, status or stop", command);
}
