/*
 * Requests from one program to another that is running, through the run directory. The owner holds a
 * lock as proof of life, and is woken through a FIFO; requests and replies are JSON files.
 */
#ifndef CT_RUN_MAILBOX_H
#define CT_RUN_MAILBOX_H

#include <sys/types.h>

#include "base/json.h"

struct mailbox {
	const char *name;
	int lock;
	int wake_pipe; /* readable when a request waits */
	pid_t asker;   /* who sent the request that was taken last */
};

/* False when another process owns this name. */
bool mailbox_open(struct mailbox *mailbox, const char *name);
/* The next request, or NULL at once. Answer it before taking another. */
json *mailbox_take(struct mailbox *mailbox);
/* Takes over the reply. */
void mailbox_answer(struct mailbox *mailbox, json *reply);
/* Take no more requests, and still own the name. */
void mailbox_silence(struct mailbox *mailbox);
void mailbox_close(struct mailbox *mailbox);

/* The owner's process id, or 0. The owner itself must not ask. */
pid_t mailbox_owner(const char *name);
/* {"command": command}, to add to. */
json *mailbox_request(const char *command);
/* Takes over the request. NULL when there is no owner, or it dies or is silent until the deadline. */
json *mailbox_ask(const char *name, json *request, double deadline);
/* Remove what dead owners left, and the folder too when nothing lives. */
void mailbox_sweep(void);

#endif
