#define _GNU_SOURCE /* NOLINT: the C library asks for this name */
#include "base/landlock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/prctl.h>
#else
#define O_PATH 0
#define syscall(...) (errno = ENOSYS, -1)
#define prctl(...) (errno = ENOSYS, -1)
#endif

/* The numbers of <linux/landlock.h>, which is often older than the kernel. */
enum {
	CREATE_RULESET = 444,
	ADD_RULE = 445,
	RESTRICT_SELF = 446,
	ASK_VERSION = 1,
	PATH_BENEATH = 1,
	WRITE_FILE = 1 << 1,
	/* Bits 4 to 13: removing, making and moving. Version 1 forbids all moves between folders. */
	CHANGE_FOLDER = 0x3ff0,
	TRUNCATE = 1 << 14, /* since version 3 */
};

static long
version(void)
{
	return syscall(CREATE_RULESET, NULL, 0, ASK_VERSION);
}

bool
landlock_is_available(void)
{
	return version() >= 2;
}

int
landlock_rules(const struct list *writable)
{
	uint64_t of_files = WRITE_FILE | (version() >= 3 ? TRUNCATE : 0), all = of_files | CHANGE_FOLDER;
	int rules = landlock_is_available() ? (int)syscall(CREATE_RULESET, &all, sizeof(all), 0) : -1;

	for (size_t i = 0; i < writable->count && rules >= 0; i++) {
		struct __attribute__((packed)) {
			uint64_t allowed;
			int32_t fd;
		} rule = {all, open(writable->items[i], O_PATH | O_NOFOLLOW | O_CLOEXEC)};
		struct stat status;
		if (rule.fd < 0)
			continue;
		if (fstat(rule.fd, &status) == 0 && !S_ISLNK(status.st_mode)) {
			rule.allowed = S_ISDIR(status.st_mode) ? all : of_files;
			(void)syscall(ADD_RULE, rules, PATH_BENEATH, &rule, 0);
		}
		close(rule.fd);
	}
	return rules;
}

bool
landlock_enforce(int rules)
{
	return prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) == 0 && syscall(RESTRICT_SELF, rules, 0) == 0;
}
