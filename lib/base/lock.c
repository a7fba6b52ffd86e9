#include "base/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/file.h"

int
lock_take(const char *path)
{
	struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
	int fd = file_open_log(path);

	if (fcntl(fd, F_SETLK, &whole) == 0)
		return fd;
	if (errno != EACCES && errno != EAGAIN)
		die(EXIT_TOOL, "cannot lock %s:", path);
	close(fd);
	return -1;
}

pid_t
lock_holder(const char *path)
{
	struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
	int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		return 0;
	int asked = fcntl(fd, F_GETLK, &whole);
	close(fd);
	if (asked < 0 || whole.l_type == F_UNLCK)
		return 0;
	/* A holder in another PID namespace has no number here. */
	return whole.l_pid > 0 ? whole.l_pid : -1;
}
