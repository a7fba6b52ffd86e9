#include "run/mailbox.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/lock.h"
#include "base/text.h"
#include "base/wake.h"
#include "run/rundir.h"

/* Opened for writing too, so that it never reads as ended. */
static int
open_fifo(const char *path)
{
	unlink(path);
	int fd = mkfifo(path, 0600) == 0 ? open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC) : -1;
	if (fd < 0)
		die(EXIT_TOOL, "cannot make the FIFO %s:", path);
	return fd;
}

static bool
wake(const char *fifo)
{
	pid_t self = getpid();
	int fd = open(fifo, O_WRONLY | O_NONBLOCK | O_CLOEXEC);

	if (fd < 0)
		return false;
	signal(SIGPIPE, SIG_IGN);
	bool woken = write_all(fd, &self, sizeof(self));
	close(fd);
	return woken;
}

bool
mailbox_open(struct mailbox *mailbox, const char *name)
{
	*mailbox = (struct mailbox){.name = name, .lock = lock_take(live_path("%s.lock", name))};
	if (mailbox->lock < 0)
		return false;
	mailbox->wake_pipe = open_fifo(live_path("%s.fifo", name));
	return true;
}

json *
mailbox_take(struct mailbox *mailbox)
{
	json *request = NULL;

	/* An asker that gave up has removed its request. */
	while (!request && read(mailbox->wake_pipe, &mailbox->asker, sizeof(pid_t)) == sizeof(pid_t)) {
		char *path = live_path("%ld.%s.request", (long)mailbox->asker, mailbox->name);
		request = json_load(path);
		unlink(path);
		free(path);
	}
	return request;
}

void
mailbox_answer(struct mailbox *mailbox, json *reply)
{
	char *path = live_path("%ld.%s.reply", (long)mailbox->asker, mailbox->name);
	char *fifo = live_path("%ld.fifo", (long)mailbox->asker);

	if (file_exists(fifo)) {
		json_save(path, reply);
		if (!wake(fifo))
			unlink(path);
	}
	json_free(reply);
	free(path);
	free(fifo);
}

void
mailbox_silence(struct mailbox *mailbox)
{
	unlink(live_path("%s.fifo", mailbox->name));
	close(mailbox->wake_pipe);
}

void
mailbox_close(struct mailbox *mailbox)
{
	mailbox_silence(mailbox);
	close(mailbox->lock);
}

pid_t
mailbox_owner(const char *name)
{
	char *path = live_path("%s.lock", name);
	pid_t owner = lock_holder(path);

	free(path);
	return owner;
}

json *
mailbox_request(const char *command)
{
	return json_new_with("command", command);
}

json *
mailbox_ask(const char *name, json *request, double deadline)
{
	if (!mailbox_owner(name))
		return NULL;
	long self = (long)getpid();
	char *request_file = live_path("%ld.%s.request", self, name),
	     *owner_fifo = live_path("%s.fifo", name);
	char *reply_file = live_path("%ld.%s.reply", self, name), *own_fifo = live_path("%ld.fifo", self);
	struct pollfd answered = {.fd = open_fifo(own_fifo), .events = POLLIN};

	unlink(reply_file);
	json_save(request_file, request);
	json_free(request);
	for (bool woken = false; !answered.revents && mailbox_owner(name) && clock_now() < deadline;) {
		/* A new owner takes its lock just before it makes its FIFO. */
		woken = woken || wake(owner_fifo);
		wake_poll(&answered, 1, clock_now() + (woken ? 0.1 : 0.001));
	}
	json *reply = json_load(reply_file);
	close(answered.fd);
	char *paths[] = {request_file, reply_file, own_fifo};
	for (size_t i = 0; i < COUNT(paths); i++) {
		unlink(paths[i]);
		free(paths[i]);
	}
	free(owner_fifo);
	return reply;
}

void
mailbox_sweep(void)
{
	char *folder = live_path("%s", ".");
	struct list names = folder_names(folder);

	LIST_EACH (name, names)
		if (ends_with(name, ".lock") && lock_holder(live_path("%s", name)))
			return;
	file_remove(path_parent(folder));
}
