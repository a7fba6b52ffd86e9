/* The vocabulary of the files in jobs/NAME/, shared by their writers and their readers. */
#ifndef CT_JOB_H
#define CT_JOB_H

#include "base/json.h"

/* The mailbox of a ct-watch that waits for ct-queue. */
#define WATCHER "watcher"

/* Folders in a job's: the pictures of its comparisons, and the jobs of its later runs. */
#define JOB_COMPARED "compared"
#define JOB_SECOND "second"
#define JOB_CACHED "cached"
/* The folder in a pack that holds its accepted outputs. */
#define REFERENCES "comfy-test-references"
#define REASON_UNEXPECTED "unexpected"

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
int verdict_exit_code(const json *verdict);
/* A workflow's is logs/NAME and the suffix. A later run, the job NAME/FOLDER, keeps its own in its folder. */
char *job_log_path(const char *job, const char *suffix);
/* Whether queued.json says that the server took the prompt, or a part of it. */
bool queued_was_accepted(const json *queued);
/* Whether it was posted, and the server gave no answer at all. */
bool queued_was_unanswered(const json *queued);

#endif
