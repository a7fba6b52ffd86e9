#define _GNU_SOURCE /* NOLINT: the C library asks for this name */
#include "base/sys_files.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__

#include <sys/clonefile.h>

static bool
unsupported(void)
{
	errno = ENOTSUP;
	return false;
}

bool
sys_clone_file(const char *from, const char *to)
{
	struct stat status;

	return stat(from, &status) == 0 && clonefile(from, to, 0) == 0 &&
	       chmod(to, (status.st_mode & 0777) | S_IWUSR) == 0;
}

struct list
sys_mount_points(void)
{
	return (struct list){0};
}

bool
sys_private_mounts(void)
{
	return unsupported();
}

bool
sys_join_mounts(pid_t pid)
{
	(void)pid;
	return unsupported();
}

bool
sys_mount_overlay(const char *folder, const char *changes, const char *work)
{
	(void)folder;
	(void)changes;
	(void)work;
	return unsupported();
}

bool
sys_mount_read_only(const char *path)
{
	(void)path;
	return unsupported();
}

bool
sys_overlay_replaces(const char *folder)
{
	(void)folder;
	return false;
}

#else

#include <mntent.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/statvfs.h>
#include <sys/xattr.h>

#include "base/file.h"

/* <linux/fs.h> has it, but clashes with <sys/mount.h> in some C libraries. */
#ifndef FICLONE
#define FICLONE _IOW(0x94, 9, int)
#endif

bool
sys_clone_file(const char *from, const char *to)
{
	struct stat status;
	int source = open(from, O_RDONLY | O_CLOEXEC), clone = -1;

	if (source < 0)
		return false;
	if (fstat(source, &status) == 0)
		clone = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, (status.st_mode & 0777) | S_IWUSR);
	bool cloned = clone >= 0 && ioctl(clone, FICLONE, source) == 0;
	close(source);
	if (clone >= 0)
		close(clone);
	if (clone >= 0 && !cloned)
		unlink(to);
	return cloned;
}

struct list
sys_mount_points(void)
{
	struct list points = {0};
	FILE *table = setmntent("/proc/self/mounts", "r");

	if (!table)
		return points;
	for (const struct mntent *entry; (entry = getmntent(table));)
		list_add(&points, copy_string(entry->mnt_dir));
	endmntent(table);
	return points;
}

static bool
tell_kernel(const char *path, const char *text)
{
	int fd = open(path, O_WRONLY | O_CLOEXEC);

	if (fd < 0)
		return false;
	bool told = write_all(fd, text, strlen(text));
	close(fd);
	return told;
}

/* It gives anyone the right to mount. The process keeps its ids, and loses that right when it executes. */
static bool
enter_user_namespace(void)
{
	unsigned user = geteuid(), group = getegid();

	return unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0 && tell_kernel("/proc/self/setgroups", "deny") &&
	       tell_kernel("/proc/self/uid_map", strf("%u %u 1", user, user)) &&
	       tell_kernel("/proc/self/gid_map", strf("%u %u 1", group, group));
}

bool
sys_private_mounts(void)
{
	return (unshare(CLONE_NEWNS) == 0 || enter_user_namespace()) &&
	       mount(NULL, "/", NULL, MS_REC | MS_SLAVE, NULL) == 0;
}

static bool
join_namespace(pid_t pid, const char *kind)
{
	int fd = open(strf("/proc/%ld/ns/%s", (long)pid, kind), O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		return false;
	bool joined = setns(fd, 0) == 0;
	close(fd);
	return joined;
}

bool
sys_join_mounts(pid_t pid)
{
	const char *here = path_absolute(".");

	/* Joining goes to the root folder. */
	return (join_namespace(pid, "mnt") || (join_namespace(pid, "user") && join_namespace(pid, "mnt"))) &&
	       chdir(here) == 0;
}

bool
sys_mount_overlay(const char *folder, const char *changes, const char *work)
{
	/* By descriptor, since a path may hold the commas and colons that separate the options. */
	int fds[] = {open(folder, O_PATH | O_CLOEXEC), open(changes, O_PATH | O_CLOEXEC),
	             open(work, O_PATH | O_CLOEXEC)};
	/* With userxattr and no index, changes are plain whole files. Unless volatile, ending syncs the disk.
	 */
	const char *options =
	    strf("lowerdir=/proc/self/fd/%d,upperdir=/proc/self/fd/%d,workdir=/proc/self/fd/%d,"
	         "userxattr,index=off,volatile",
	         fds[0], fds[1], fds[2]);
	bool mounted = mount("overlay", folder, "overlay", 0, options) == 0;

	for (size_t i = 0; i < COUNT(fds); i++)
		if (fds[i] >= 0)
			close(fds[i]);
	return mounted;
}

bool
sys_mount_read_only(const char *path)
{
	struct statvfs status;

	/* A user namespace may not drop these flags. Their ST_ and MS_ values are the same. */
	return statvfs(path, &status) == 0 && mount(path, path, NULL, MS_BIND | MS_REC, NULL) == 0 &&
	       mount(NULL, path, NULL,
	             MS_REMOUNT | MS_BIND | MS_RDONLY | (status.f_flag & (MS_NOSUID | MS_NODEV | MS_NOEXEC)),
	             NULL) == 0;
}

bool
sys_overlay_replaces(const char *folder)
{
	char value;

	return getxattr(folder, "user.overlay.opaque", &value, 1) == 1 && value == 'y';
}

#endif
