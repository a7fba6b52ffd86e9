#include "run/keeper.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/proc.h"
#include "base/sys.h"
#include "run/rundir.h"

#define OWNER_PIPE_VARIABLE "CT_OWNER_PIPE"
/* Above the descriptors that proc_start hands out. */
#define LOWEST_OWNER_PIPE_FD 20
#define HIGHEST_INHERITED_FD 1024
/* Longer than a keeper gives its child, and short enough to end a run within 2 s. */
#define STOP_SECONDS 1.0
/* The browser's waits for no child, but on a busy machine it takes seconds to clear Chromium away. */
#define BROWSER_STOP_SECONDS 20.0

static struct keeper self;
static int startup_pipe = -1;

void
keeper_hold_owner_pipe(void)
{
	int ends[2];

	make_pipe(ends);
	setenv(OWNER_PIPE_VARIABLE, strf("%d", fcntl(ends[0], F_DUPFD, LOWEST_OWNER_PIPE_FD)), 1);
	close(ends[0]);
}

static int
inherited_leash(void)
{
	const char *number = environment(OWNER_PIPE_VARIABLE);
	int fd = number ? (int)strtol(number, NULL, 10) : -1;
	struct stat status;

	unsetenv(OWNER_PIPE_VARIABLE);
	if (fstat(fd, &status) < 0 || !S_ISFIFO(status.st_mode))
		return -1;
	fcntl(fd, F_SETFD, FD_CLOEXEC);
	return fd;
}

/* A pipe that a CI step or a shell's $(...) reads must not stay open in a keeper. */
static void
drop_inherited_descriptors(void)
{
	int null = open("/dev/null", O_RDWR);

	for (int fd = 0; fd <= STDERR_FILENO; fd++)
		dup2(null, fd);
	for (int fd = STDERR_FILENO + 1; fd < HIGHEST_INHERITED_FD; fd++)
		if (fcntl(fd, F_GETFD) == 0)
			close(fd);
}

static void
tell_starter(enum exit_code code, const char *cause)
{
	(void)code;
	write_all(startup_pipe, cause, strlen(cause));
}

/* The lock goes only with the process, since its release is what says that the keeper has gone. */
static void
clean_up(void)
{
	proc_kill_descendants();
	mailbox_silence(&self.mailbox);
}

static _Noreturn void
become_keeper(const char *name, void (*keep)(struct keeper *))
{
	setsid();
	if (fork() > 0)
		_exit(0);
	msg_on_death(tell_starter);
	self.owner_pipe = inherited_leash();
	drop_inherited_descriptors();
	wake_reset();
	wake_on_stop_signals();
	sys_adopt_orphans();
	if (!mailbox_open(&self.mailbox, name))
		_exit(0);
	atexit(clean_up);
	msg_on_death(NULL);
	close(startup_pipe);
	keep(&self);
	exit(EXIT_PASSED);
}

void
keeper_start(const char *name, void (*keep)(struct keeper *))
{
	char cause[KIB];
	int ends[2];

	if (mailbox_owner(name))
		return;
	make_pipe(ends);
	fflush(NULL);
	pid_t child = fork();
	if (child < 0)
		die(EXIT_TOOL, "cannot start the %s's keeper:", name);
	if (child == 0) {
		close(ends[0]);
		startup_pipe = ends[1];
		become_keeper(name, keep);
	}
	close(ends[1]);
	waitpid(child, NULL, 0);
	ssize_t length = read(ends[0], cause, sizeof(cause));
	close(ends[0]);
	if (length > 0)
		die(EXIT_TOOL, "%.*s", (int)length, cause);
}

void
keeper_poll(struct keeper *keeper, struct pollfd *extra, size_t count, double deadline)
{
	struct pollfd all[WAKE_MAX_FDS] = {{.fd = keeper->mailbox.wake_pipe, .events = POLLIN},
	                                   {.fd = keeper->owner_pipe, .events = POLLIN}};
	/* Nothing rings when the run directory is removed. */
	double next_look = clock_now() + 2;

	for (size_t i = 0; i < count; i++)
		all[2 + i] = extra[i];
	wake_poll(all, 2 + count, deadline < next_look ? deadline : next_look);
	for (size_t i = 0; i < count; i++)
		extra[i] = all[2 + i];
}

bool
keeper_must_stop(const struct keeper *keeper)
{
	struct pollfd owner_pipe = {.fd = keeper->owner_pipe, .events = POLLIN};
	struct stat lock;

	if (wake_stop_signal() || poll(&owner_pipe, 1, 0) > 0)
		return true;
	return fstat(keeper->mailbox.lock, &lock) == 0 && lock.st_nlink == 0;
}

static bool
gone_within(const char *name, double seconds)
{
	for (double deadline = clock_now() + seconds; mailbox_owner(name); clock_pause(0.002))
		if (clock_now() > deadline)
			return false;
	return true;
}

/* A signal and not a request: it works on a full disk, and while the keeper is busy. */
static void
signal_keeper(const char *name, int signal_number)
{
	pid_t holder = mailbox_owner(name);

	if (holder > 0)
		kill(holder, signal_number);
}

static void
finish_off(const char *name)
{
	if (gone_within(name, strcmp(name, KEEPER_SERVER) == 0 ? STOP_SECONDS : BROWSER_STOP_SECONDS))
		return;
	signal_keeper(name, SIGKILL);
	if (!gone_within(name, 5))
		die(EXIT_TOOL, "cannot stop the %s's keeper (process %ld)", name, (long)mailbox_owner(name));
}

void
keeper_stop(const char *name)
{
	signal_keeper(name, SIGTERM);
	finish_off(name);
}

void
keeper_stop_all(void)
{
	signal_keeper(KEEPER_BROWSER, SIGTERM);
	keeper_stop(KEEPER_SERVER);
	finish_off(KEEPER_BROWSER);
	mailbox_sweep();
}
