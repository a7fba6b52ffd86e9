/*
 * Child processes. Each runs in a process group of its own, beside a guard that kills the group
 * when we die, however we die.
 */
#ifndef CT_BASE_PROC_H
#define CT_BASE_PROC_H

#include <sys/types.h>

#include "base/msg.h"

#define PROC_MAX_FDS 5

struct command {
	const char *const *argv;
	const char *folder;     /* to run in; NULL for ours */
	const char *const *env; /* "NAME=value" to set, "NAME" to unset */
	/* Our descriptors that become the child's 0 to 4. Zero means /dev/null for 0 to 2, else nothing. */
	int fds[PROC_MAX_FDS];
	bool keep_tokens; /* NODE_PAT, GH_TOKEN and GITHUB_TOKEN are withheld unless this is set */
	/* If set, the child calls it just before it executes. False, with errno set, stops that. */
	bool (*prepare)(void);
};

struct proc {
	pid_t pid, group; /* group is 0 before proc_start and after proc_stop */
	int guard_pipe;
	bool ended;
	int status; /* as from waitpid, once ended */
};

/* A program that cannot be executed ends ours with EXIT_TOOL. */
struct proc proc_start(const struct command *command);
/* Whether it has ended by the deadline; 0 only looks. A noted stop signal ends the wait early. */
bool proc_wait(struct proc *proc, double deadline);
/* SIGTERM to the group, SIGKILL after the grace, then reap. Every started process needs this. */
void proc_stop(struct proc *proc, double grace_seconds);
/* The exit status, or -1 when it was killed or still runs. */
int proc_exit_code(const struct proc *proc);
/* "exited with status 1", "was killed by SIGSEGV". */
char *proc_describe_end(const struct proc *proc);

/* A command run to its end, with pipes on its three streams. */
struct capture {
	const char *input;
	size_t input_length;
	bool merge; /* stderr goes to out too */
	bool mask;  /* out is for people to read, so secrets in it are masked as it comes */
	/* If set, called on new output and at least every second. It may consume out and err. */
	void (*progress)(struct capture *capture);
	void *context;

	struct buf out, err; /* past 256 MiB, the older half is dropped */
	bool timed_out;
	const char *ending; /* proc_describe_end's text, or "did not end within N s" */
};

/* The exit status, or -1 when it was killed or ran past the timeout. */
int proc_run(const struct command *command, double timeout_seconds, struct capture *capture);
/* The trimmed stdout of a command that succeeds within a minute, else NULL. */
char *proc_output(const char *const *argv);

/* Reap adopted orphans that have ended, as init would. kept is the only process that we started. */
void proc_reap_strays(const struct proc *kept);
/* Kill whatever still descends from us, such as daemons that left their group. See sys_adopt_orphans. */
void proc_kill_descendants(void);
/* Exempt one process group from that; NULL for none. */
void proc_spare(const struct proc *proc);

#endif
