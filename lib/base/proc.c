#include "base/proc.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/mask.h"
#include "base/sys.h"
#include "base/text.h"
#include "base/wake.h"

#define CAPTURE_LIMIT (256 * MIB)
/* Above every descriptor that a child is given. */
#define SPARE_FD 10

static struct proc spared;

static pid_t
fork_or_die(void)
{
	pid_t pid = fork();

	if (pid < 0)
		die(EXIT_TOOL, "cannot start a process:");
	return pid;
}

/*
 * The guard leads the group and is reaped last, so the group's id cannot be reused while we signal
 * it. It is a shell, so that killing our programs by name does not take their guards along.
 */
static void
start_guard(struct proc *proc)
{
	int ends[2];

	make_pipe(ends);
	proc->group = fork_or_die();
	if (proc->group == 0) {
		setpgid(0, 0);
		signal(SIGTERM, SIG_IGN);
		signal(SIGHUP, SIG_IGN);
		signal(SIGINT, SIG_IGN);
		dup2(ends[0], STDIN_FILENO);
		close(STDOUT_FILENO);
		close(STDERR_FILENO);
		execle("/bin/sh", "sh", "-c", "read -r _; kill -s KILL 0", (char *)NULL, (char *[]){NULL});
		_exit(EXIT_TOOL);
	}
	setpgid(proc->group, proc->group);
	close(ends[0]);
	proc->guard_pipe = ends[1];
}

static void
arrange_descriptors(const int wanted[PROC_MAX_FDS])
{
	int parked[PROC_MAX_FDS], null = open("/dev/null", O_RDWR | O_CLOEXEC);

	for (int fd = 0; fd < PROC_MAX_FDS; fd++) {
		int source = wanted[fd] ? wanted[fd] : fd <= STDERR_FILENO ? null : -1;
		parked[fd] = fcntl(source, F_DUPFD_CLOEXEC, SPARE_FD);
	}
	for (int fd = 0; fd < PROC_MAX_FDS; fd++)
		if (parked[fd] >= 0)
			dup2(parked[fd], fd);
}

static void
arrange_environment(const struct command *command)
{
	for (const char *const *name = git_token_variables; *name && !command->keep_tokens; name++)
		unsetenv(*name);
	for (const char *const *setting = command->env; setting && *setting; setting++) {
		if (strchr(*setting, '='))
			putenv((char *)*setting);
		else
			unsetenv(*setting);
	}
}

static _Noreturn void
become(const struct command *command, pid_t group, int failure_pipe)
{
	static const int inherited[] = {SIGPIPE, SIGINT, SIGTERM, SIGHUP, SIGQUIT};

	failure_pipe = fcntl(failure_pipe, F_DUPFD_CLOEXEC, SPARE_FD);
	for (size_t i = 0; i < COUNT(inherited); i++)
		signal(inherited[i], SIG_DFL);
	/* Its group is not the terminal's, and touching the terminal must not stop it for good. */
	signal(SIGTTOU, SIG_IGN);
	signal(SIGTTIN, SIG_IGN);
	arrange_descriptors(command->fds);
	arrange_environment(command);
	if (setpgid(0, group) == 0 && (!command->prepare || command->prepare()) &&
	    (!command->folder || chdir(command->folder) == 0))
		execvp(command->argv[0], (char *const *)command->argv);
	int error = errno;
	write_all(failure_pipe, &error, sizeof(error));
	_exit(EXIT_TOOL);
}

struct proc
proc_start(const struct command *command)
{
	struct proc proc = {0};
	int failure[2], error;

	wake_on_children();
	start_guard(&proc);
	make_pipe(failure);
	proc.pid = fork_or_die();
	if (proc.pid == 0)
		become(command, proc.group, failure[1]);
	close(failure[1]);
	if (read(failure[0], &error, sizeof(error)) == sizeof(error)) {
		errno = error;
		die(EXIT_TOOL, "cannot run %s:", command->argv[0]);
	}
	close(failure[0]);
	return proc;
}

static bool
has_ended(struct proc *proc)
{
	/* An error means that it was reaped among the strays, as a spared process can be. */
	if (!proc->ended)
		proc->ended = waitpid(proc->pid, &proc->status, WNOHANG) != 0;
	return proc->ended;
}

bool
proc_wait(struct proc *proc, double deadline)
{
	while (!has_ended(proc) && !wake_stop_signal() && clock_now() < deadline)
		wake_poll(NULL, 0, deadline);
	return proc->ended;
}

void
proc_stop(struct proc *proc, double grace_seconds)
{
	double deadline = clock_now() + grace_seconds;

	if (!proc->group)
		return;
	if (!has_ended(proc))
		kill(-proc->group, SIGTERM);
	while (!has_ended(proc) && clock_now() < deadline)
		wake_poll(NULL, 0, deadline);
	kill(-proc->group, SIGKILL);
	if (!proc->ended) {
		/* It may have left the group. */
		kill(proc->pid, SIGKILL);
		proc->ended = waitpid(proc->pid, &proc->status, 0) == proc->pid;
	}
	waitpid(proc->group, NULL, 0);
	close(proc->guard_pipe);
	proc->group = 0;
}

int
proc_exit_code(const struct proc *proc)
{
	return proc->ended && WIFEXITED(proc->status) ? WEXITSTATUS(proc->status) : -1;
}

char *
proc_describe_end(const struct proc *proc)
{
	if (WIFSIGNALED(proc->status))
		return strf("was killed by %s", signal_name(WTERMSIG(proc->status)));
	return strf("exited with status %d", WEXITSTATUS(proc->status));
}

/* True when it read something. At the end of the stream the descriptor is closed and set to -1. */
static bool
collect(int *fd, struct buf *into, struct buf *held)
{
	char chunk[64 * KIB];
	ssize_t got = *fd < 0 ? -1 : read(*fd, chunk, sizeof(chunk));

	if (got == 0) {
		close(*fd);
		*fd = -1;
	}
	if (got <= 0)
		return false;
	if (into->length > CAPTURE_LIMIT)
		buf_consume(into, into->length / 2);
	if (held)
		mask_stream(held, chunk, (size_t)got, into);
	else
		buf_add(into, chunk, (size_t)got);
	return true;
}

static void
feed(int *fd, const struct capture *capture, size_t *fed)
{
	if (*fd < 0)
		return;
	ssize_t written = *fed < capture->input_length
	                      ? write(*fd, capture->input + *fed, capture->input_length - *fed)
	                      : 0;
	if (written > 0)
		*fed += (size_t)written;
	if (*fed == capture->input_length || (written < 0 && errno != EAGAIN)) {
		close(*fd);
		*fd = -1;
	}
}

static struct proc
start_piped(const struct command *command, bool merge, struct pollfd ours[3])
{
	struct command piped = *command;
	int theirs[3];

	for (int stream = 0; stream < 3; stream++) {
		int ends[2];
		bool input = stream == STDIN_FILENO;
		make_pipe(ends);
		ours[stream] = (struct pollfd){.fd = ends[input], .events = input ? POLLOUT : POLLIN};
		set_nonblocking(ours[stream].fd);
		piped.fds[stream] = theirs[stream] = ends[!input];
	}
	if (merge)
		piped.fds[STDERR_FILENO] = piped.fds[STDOUT_FILENO];
	struct proc proc = proc_start(&piped);
	for (int stream = 0; stream < 3; stream++)
		close(theirs[stream]);
	return proc;
}

int
proc_run(const struct command *command, double timeout_seconds, struct capture *capture)
{
	double deadline = clock_now() + timeout_seconds;
	struct pollfd streams[3];
	struct buf unfinished = {0}, *held = capture->mask ? &unfinished : NULL;
	size_t fed = 0;

	signal(SIGPIPE, SIG_IGN);
	buf_add(&capture->out, "", 0);
	buf_add(&capture->err, "", 0);
	struct proc proc = start_piped(command, capture->merge, streams);
	/* The end of the process counts, not of its pipes, which a daemon may hold for ever. */
	while (!has_ended(&proc) && !wake_stop_signal() && clock_now() < deadline) {
		wake_poll(streams, 3, deadline < clock_now() + 1 ? deadline : clock_now() + 1);
		feed(&streams[0].fd, capture, &fed);
		collect(&streams[1].fd, &capture->out, held);
		collect(&streams[2].fd, &capture->err, NULL);
		if (capture->progress)
			capture->progress(capture);
	}
	capture->timed_out = !proc.ended && !wake_stop_signal();
	proc_stop(&proc, 1);
	for (deadline = clock_now() + 1; clock_now() < deadline;)
		if (!collect(&streams[1].fd, &capture->out, held) &&
		    !collect(&streams[2].fd, &capture->err, NULL))
			break;
	mask_stream_end(&unfinished, &capture->out);
	if (capture->progress)
		capture->progress(capture);
	for (int stream = 0; stream < 3; stream++)
		if (streams[stream].fd >= 0)
			close(streams[stream].fd);
	capture->ending =
	    capture->timed_out ? strf("did not end within %g s", timeout_seconds) : proc_describe_end(&proc);
	return capture->timed_out ? -1 : proc_exit_code(&proc);
}

char *
proc_output(const char *const *argv)
{
	struct capture capture = {0};

	return proc_run(&(struct command){.argv = argv}, 60, &capture) == 0 ? text_trim(capture.out.data)
	                                                                    : NULL;
}

void
proc_reap_strays(const struct proc *kept)
{
	for (;;) {
		siginfo_t ended = {0};
		waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT);
		if (!ended.si_pid || ended.si_pid == kept->pid || ended.si_pid == kept->group)
			return;
		waitpid(ended.si_pid, NULL, 0);
	}
}

void
proc_spare(const struct proc *proc)
{
	spared = proc ? *proc : (struct proc){0};
}

void
proc_kill_descendants(void)
{
	/* Killing a process hands us its children, so go round until none is left. */
	for (double deadline = clock_now() + 1; clock_now() < deadline; clock_pause(0.002)) {
		while (waitpid(-1, NULL, WNOHANG) > 0)
			continue;
		struct descendants family = sys_descendants(getpid());
		size_t killed = 0;
		for (size_t i = 0; i < family.count; i++)
			if (!spared.group || getpgid(family.pids[i]) != spared.group)
				killed += kill(family.pids[i], SIGKILL) == 0;
		free(family.pids);
		if (!killed)
			return;
	}
}
