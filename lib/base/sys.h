/* What POSIX does not say. Every difference between Linux and macOS is in sys.c and sys_files.c. */
#ifndef CT_BASE_SYS_H
#define CT_BASE_SYS_H

#include <stddef.h>
#include <sys/stat.h>
#include <sys/types.h>
#include <time.h>

struct descendants {
	pid_t *pids;
	size_t count;
};

/* "linux" or "macos". */
const char *sys_platform(void);
char *sys_cpu_model(void);
double sys_total_memory_bytes(void);
/* 0 when the process is gone. */
double sys_resident_bytes(pid_t pid);
/* Children, grandchildren and so on. Zombies count, since their other threads may run on. Free pids. */
struct descendants sys_descendants(pid_t ancestor);
/* When a file was last written, to the nanosecond. */
struct timespec sys_modified(const struct stat *status);
/* 0 when there is no such file. */
double sys_modified_seconds(const char *path);
/* Become the parent of descendants whose own parent ends. Only Linux can. */
void sys_adopt_orphans(void);

#endif
