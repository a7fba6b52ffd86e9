/* The vocabulary of the files in jobs/NAME/, shared by their writers and their readers. */
#ifndef CT_RUN_JOB_H
#define CT_RUN_JOB_H

#include "run/verdict.h"

/* The mailbox of a ct-watch that waits for ct-queue. */
#define WATCHER "watcher"

/* Folders in a job's: the pictures of its comparisons, and the jobs of its later runs. */
#define JOB_COMPARED "compared"
#define JOB_SECOND "second"
#define JOB_CACHED "cached"
/* And the jobs of the prompts that it queued by itself, numbered from 2. */
#define JOB_PARTS "parts"
/* The folder in a pack that holds its accepted outputs. */
#define REFERENCES "comfy-test-references"
/* The error of an execution level whose workflows were all skipped so. */
#define NO_WORKFLOW_RAN "no workflow could run to its end on this machine"

/* How the watching of a prompt ended: "outcome" in watched.json. */
#define WATCH_FINISHED "finished"
#define WATCH_NOT_QUEUED "not_queued"
#define WATCH_SKIPPED "skipped"
#define WATCH_CRASHED "crashed"
#define WATCH_WORKER_DEAD "worker_dead"
#define WATCH_TIMEOUT "timeout"
/* Through no fault of the pack; "detail" says what happened. */
#define WATCH_LOST "lost"
#define RESULTS_TOO_LARGE "its results are larger than the limit of 256 MiB"

/* What happens to a workflow, in order. Each stage's files are stale once an earlier stage is redone. */
enum job_stage {
	STAGE_PLANNED,
	STAGE_CONVERTED,
	STAGE_SUPPLIED,
	STAGE_QUEUED,
	STAGE_PHOTOGRAPHED,
};

/* Remove the files of this stage and of all later ones, the verdict first. */
void job_withdraw(const char *job, enum job_stage from);
/* Give another job what this one needs to be queued. */
void job_copy_prompt(const char *job, const char *to);
/* The prompt to send: with its stand-ins, if ct-supply changed it. */
char *job_prompt_path(const char *job);

/* What the nodes showed, by id and key, as in ComfyUI's history: of the prompt and of its later parts. */
json *job_shown(const struct verdict *verdict);
/* Run another of our programs on this workflow, unless the job has the file that it leaves; and load that. */
json *job_obtain(const char *workflow, const char *file, const char *program);

/* Of the program that did the watching. */
int watch_exit_code(const char *outcome);
/* A workflow's is logs/NAME and the suffix. A later run, the job NAME/FOLDER, keeps its own in its folder. */
char *job_log_path(const char *job, const char *suffix);
/* Whether queued.json says that the server took the prompt, or a part of it. */
bool queued_was_accepted(const json *queued);
/* Whether ct-supply left nothing to post. */
bool queued_was_skipped(const json *queued);
/* Whether it was posted, and the server gave no answer at all. */
bool queued_was_unanswered(const json *queued);

#endif
