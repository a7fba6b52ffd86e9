/* The vocabulary of the files in jobs/NAME/, shared by their writers and their readers. */
#ifndef CT_JOB_H
#define CT_JOB_H

#include "base/json.h"

/* The mailbox of a ct-watch that waits for ct-queue. */
#define WATCHER "watcher"

/* How the watching of a prompt ended: "outcome" in watched.json. */
#define WATCH_FINISHED "finished"
#define WATCH_NOT_QUEUED "not_queued"
#define WATCH_CRASHED "crashed"
#define WATCH_WORKER_DEAD "worker_dead"
#define WATCH_TIMEOUT "timeout"
/* Through no fault of the pack; "detail" says what happened. */
#define WATCH_LOST "lost"

/* Of the program that did the watching. */
int watch_exit_code(const char *outcome);
/* Whether queued.json says that the server took the prompt, or a part of it. */
bool queued_was_accepted(const json *queued);
/* Whether it was posted, and the server gave no answer at all. */
bool queued_was_unanswered(const json *queued);

#endif
