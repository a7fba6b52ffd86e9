/* The server's process, as its keeper starts and ends it. Each change is published. */
#ifndef CT_SERVER_BOOT_H
#define CT_SERVER_BOOT_H

#include "run/keeper.h"
#include "server/server.h"

struct boot_options {
	bool without_secrets, simulates_gpu;
	bool under_rules; /* the guard's, from its first instruction on */
};

/* The keeper's record of it. */
extern struct server kept_server;

/* Returns once it listens or has ended. */
void boot_server(struct keeper *keeper, struct boot_options options);
/* ending is NULL when that is no news. */
void boot_end(enum server_state state, const char *ending);
/* Bring the log and the record up to date. */
void boot_notice_exit(void);
void boot_dump_stacks(void);

#endif
