/*
 * A keeper is a process that outlives its starter to look after a child: the server, or the browser.
 * Under ct-run it holds a pipe from its owner, whose closing stops it.
 */
#ifndef CT_RUN_KEEPER_H
#define CT_RUN_KEEPER_H

#include "base/wake.h"
#include "run/mailbox.h"

/* The names of the keepers' mailboxes. */
#define KEEPER_SERVER "server"
#define KEEPER_BROWSER "browser"

/* A keeper with no owner leaves after this long with nothing to do. */
#define KEEPER_IDLE_SECONDS 3600

struct keeper {
	struct mailbox mailbox;
	int owner_pipe; /* -1 when started by hand */
};

/* Become the owner of every keeper that our children start. */
void keeper_hold_owner_pipe(void);

/*
 * Start a keeper, unless one of this name runs, and return once it takes requests. keep runs in a new
 * session with none of our streams. When it returns or dies, its descendants are killed.
 */
void keeper_start(const char *name, void (*keep)(struct keeper *keeper));
/* Wait for a request, one of the extra descriptors, a child's end or the deadline. */
void keeper_poll(struct keeper *keeper, struct pollfd *extra, size_t count, double deadline);
/* True after a stop signal, its owner's end, or the removal of the run directory. */
bool keeper_must_stop(const struct keeper *keeper);

/* Stop a keeper, if it runs, and wait until it has gone. */
void keeper_stop(const char *name);
/* Stop all, and leave nothing special in the run directory. */
void keeper_stop_all(void);

#endif
