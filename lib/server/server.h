/* The run's ComfyUI server, as the programs that use it see it. ct-serve is the other side. */
#ifndef CT_SERVER_SERVER_H
#define CT_SERVER_SERVER_H

#include <sys/types.h>

#include "base/json.h"
#include "run/installation.h"
#include "run/level.h"

enum server_state {
	SERVER_ABSENT,  /* no keeper */
	SERVER_BOOTING, /* started, not yet listening */
	SERVER_READY,
	SERVER_EXITED,      /* it ended by itself */
	SERVER_HALTED,      /* we ended it, or have accounted for its end */
	SERVER_UNGUARDABLE, /* the pack needs the kernel's rules from the start, and does not load under them
	                     */
};

struct server {
	enum server_state state;
	const char *url;    /* no trailing slash */
	const char *boot;   /* names one life of the process */
	const char *ending; /* once exited: "was killed by SIGSEGV" */
	enum guard guard;
	bool simulates_gpu;
	pid_t keeper;
	pid_t standby;    /* a child of the keeper that is no part of this server; or 0 */
	off_t log_offset; /* where this boot's part of server.log begins */
	bool log_lags;    /* see server_sync_log */
	json *record;     /* owns the strings */
};

const char *server_state_name(enum server_state state);
/* As last published by the keeper. An attached server always reads as ready. */
struct server server_look(void);
void server_forget(struct server *server);
/* Whether it is anything but ready. */
bool server_is_down(void);
/* As server_look, after giving a server that has dropped a connection the time to end. */
struct server server_await_exit(void);
/* Publish a change. Only the keeper does. */
void server_publish(const struct server *server);

/*
 * Have ct-serve boot the server unless it is ready. The result may be any state but booting. If the level in
 * hand has a guard, the server is under it, and is halted as we exit; where it cannot be, the level is
 * skipped.
 */
struct server server_try_start(void);
/* The URL of a ready server, booted again if need be. Otherwise the program ends with EXIT_TOOL. */
const char *server_revive(void);
/* Send "start", "halt" or "dump" to the keeper, and wait until it is done. */
void server_ask_keeper(const char *command);
/* End the server's process and keep its keeper, so that the next server_revive boots a new one. */
void server_halt(void);

/* The NAME=value settings for Python that runs in the pack's environment, from the install step's facts. */
struct list server_environment(const struct installation *install);
/* Wait until server.log has all that the server wrote. The keeper may have to mask it first. */
void server_sync_log(void);
/* The last lines that the server logged from an offset on, made printable. */
char *server_log_tail(off_t offset, int lines);

#endif
