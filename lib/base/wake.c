#include "base/wake.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/msg.h"

static int wake_pipe[2] = {-1, -1};
static volatile sig_atomic_t stop_signal;

void
make_pipe(int ends[2])
{
	if (pipe(ends) < 0)
		die(EXIT_TOOL, "cannot make a pipe:");
	fcntl(ends[0], F_SETFD, FD_CLOEXEC);
	fcntl(ends[1], F_SETFD, FD_CLOEXEC);
}

void
set_nonblocking(int fd)
{
	fcntl(fd, F_SETFL, fcntl(fd, F_GETFL) | O_NONBLOCK);
}

static void
ring(int signal_number)
{
	int saved = errno;

	if (signal_number != SIGCHLD)
		stop_signal = signal_number;
	/* A full pipe has rung already. */
	write_all(wake_pipe[1], "", 1);
	errno = saved;
}

void
wake_reset(void)
{
	if (wake_pipe[0] >= 0) {
		close(wake_pipe[0]);
		close(wake_pipe[1]);
	}
	make_pipe(wake_pipe);
	set_nonblocking(wake_pipe[0]);
	set_nonblocking(wake_pipe[1]);
}

static void
wake_on(int signal_number)
{
	struct sigaction action = {.sa_handler = ring, .sa_flags = SA_RESTART | SA_NOCLDSTOP};

	if (wake_pipe[0] < 0)
		wake_reset();
	sigemptyset(&action.sa_mask);
	sigaction(signal_number, &action, NULL);
}

void
wake_on_children(void)
{
	wake_on(SIGCHLD);
}

void
wake_on_stop_signals(void)
{
	wake_on(SIGINT);
	wake_on(SIGTERM);
	/* nohup's choice stands. */
	if (signal(SIGHUP, SIG_IGN) != SIG_IGN)
		wake_on(SIGHUP);
}

int
wake_stop_signal(void)
{
	return stop_signal;
}

const char *
signal_name(int signal_number)
{
	static const char *const names[] = {
	    [SIGHUP] = "SIGHUP",   [SIGINT] = "SIGINT",   [SIGQUIT] = "SIGQUIT", [SIGILL] = "SIGILL",
	    [SIGTRAP] = "SIGTRAP", [SIGABRT] = "SIGABRT", [SIGBUS] = "SIGBUS",   [SIGFPE] = "SIGFPE",
	    [SIGKILL] = "SIGKILL", [SIGSEGV] = "SIGSEGV", [SIGPIPE] = "SIGPIPE", [SIGALRM] = "SIGALRM",
	    [SIGTERM] = "SIGTERM", [SIGXCPU] = "SIGXCPU", [SIGXFSZ] = "SIGXFSZ",
	};

	if (signal_number > 0 && (size_t)signal_number < COUNT(names) && names[signal_number])
		return names[signal_number];
	return strf("signal %d", signal_number);
}

void
wake_die_if_stopped(void)
{
	if (wake_stop_signal())
		die(EXIT_TOOL, "interrupted by %s", signal_name(wake_stop_signal()));
}

void
wake_forget_stop_signal(void)
{
	stop_signal = 0;
}

void
wake_poll(struct pollfd *fds, size_t count, double deadline)
{
	struct pollfd all[WAKE_MAX_FDS + 1];
	char rings[64];

	for (size_t i = 0; i < count; i++)
		all[i] = (struct pollfd){.fd = fds[i].fd, .events = fds[i].events};
	all[count] = (struct pollfd){.fd = wake_pipe[0], .events = POLLIN};
	poll(all, (nfds_t)count + 1, clock_ms_until(deadline));
	for (size_t i = 0; i < count; i++)
		fds[i].revents = all[i].revents;
	while (wake_pipe[0] >= 0 && read(wake_pipe[0], rings, sizeof(rings)) > 0)
		continue;
}
