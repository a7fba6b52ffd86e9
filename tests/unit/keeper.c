#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/proc.h"
#include "base/text.h"
#include "run/keeper.h"
#include "run/rundir.h"
#include "tap.h"

static pid_t tester;

/* Stands for a library's destructor, which runs after the keeper's own clean-up. */
static void
linger(void)
{
	while (getpid() != tester)
		pause();
}

static void
idle(struct keeper *keeper)
{
	while (!keeper_must_stop(keeper))
		keeper_poll(keeper, NULL, 0, clock_now() + 60);
}

static void
test_stop(void)
{
	int held[2];

	make_pipe(held);
	atexit(linger);
	keeper_start(KEEPER_SERVER, idle);
	close(held[1]);
	pid_t keeper = mailbox_owner(KEEPER_SERVER);
	if (!ok(keeper > 0, "a keeper owns its name once it is started"))
		return;
	keeper_stop(KEEPER_SERVER);
	if (!ok(poll(&(struct pollfd){.fd = held[0], .events = POLLIN}, 1, 5000) == 1,
	        "a keeper that is slow to exit does not outlive its stop"))
		kill(keeper, SIGKILL);
}

static void *
wait_for_ever(void *unused)
{
	while (pause())
		continue;
	return unused;
}

static bool
reads_as_zombie(pid_t pid)
{
	return starts_with(proc_output(WORDS("ps", "-o", "stat=", "-p", strf("%ld", (long)pid))), "Z");
}

static void
test_threaded_daemon(void)
{
	pthread_t thread;

	fflush(NULL);
	pid_t daemon = fork();
	if (daemon == 0) {
		pthread_create(&thread, NULL, wait_for_ever, NULL);
		pthread_exit(NULL);
	}
	/* Only Linux shows it so. */
	for (double deadline = clock_now() + 5; !reads_as_zombie(daemon) && clock_now() < deadline;)
		continue;
	proc_kill_descendants();
	if (!ok(kill(daemon, 0) < 0 && errno == ESRCH, "a daemon whose first thread has ended is killed too"))
		kill(daemon, SIGKILL);
}

int
main(void)
{
	char folder[] = "/tmp/ct-test.XXXXXX";

	tester = getpid();
	if (!mkdtemp(folder))
		die(EXIT_TOOL, "cannot make a scratch folder:");
	rundir_name = folder;
	test_stop();
	test_threaded_daemon();
	file_remove(folder);
	return tap_done();
}
