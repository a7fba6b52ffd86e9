#include "base/sys.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"

struct kinship {
	pid_t pid, parent;
};

#ifdef __APPLE__

#include <libproc.h>
#include <sys/sysctl.h>

const char *
sys_platform(void)
{
	return "macos";
}

char *
sys_cpu_model(void)
{
	char model[256] = "unknown";
	size_t size = sizeof(model);

	sysctlbyname("machdep.cpu.brand_string", model, &size, NULL, 0);
	return copy_string(model);
}

double
sys_resident_bytes(pid_t pid)
{
	struct proc_taskinfo task;

	if (proc_pidinfo(pid, PROC_PIDTASKINFO, 0, &task, sizeof(task)) != sizeof(task))
		return 0;
	return (double)task.pti_resident_size;
}

static void
list_processes(struct buf *kinships)
{
	int room = proc_listallpids(NULL, 0) + 64;
	pid_t *pids = allocate((size_t)room * sizeof(*pids));
	int count = proc_listallpids(pids, room * (int)sizeof(*pids));

	for (int i = 0; i < count; i++) {
		struct proc_bsdinfo info;
		if (proc_pidinfo(pids[i], PROC_PIDTBSDINFO, 0, &info, sizeof(info)) == sizeof(info))
			buf_add(kinships, &(struct kinship){pids[i], (pid_t)info.pbi_ppid},
			        sizeof(struct kinship));
	}
	free(pids);
}

struct timespec
sys_modified(const struct stat *status)
{
	return status->st_mtimespec;
}

void
sys_adopt_orphans(void)
{
}

#else

#include <dirent.h>
#include <sys/prctl.h>

const char *
sys_platform(void)
{
	return "linux";
}

char *
sys_cpu_model(void)
{
	struct buf info = {0};

	file_read("/proc/cpuinfo", 4 * KIB, &info);
	const char *line = strstr(buf_text(&info), "model name"), *colon = line ? strchr(line, ':') : NULL;
	return colon ? text_trim(copy_bytes(colon + 1, strcspn(colon + 1, "\n"))) : copy_string("unknown");
}

static struct buf
read_process_file(long pid, const char *name)
{
	struct buf text = {0};
	char path[64];

	snprintf(path, sizeof(path), "/proc/%ld/%s", pid, name);
	file_read(path, KIB, &text);
	return text;
}

double
sys_resident_bytes(pid_t pid)
{
	struct buf sizes = read_process_file(pid, "statm");
	const char *second = strchr(buf_text(&sizes), ' ');
	double pages = second ? strtod(second, NULL) : 0;

	buf_free(&sizes);
	return pages * (double)sysconf(_SC_PAGESIZE);
}

static void
list_processes(struct buf *kinships)
{
	DIR *processes = opendir("/proc");

	if (!processes)
		return;
	for (const struct dirent *entry; (entry = readdir(processes));) {
		long pid = strtol(entry->d_name, NULL, 10);
		if (pid <= 0)
			continue;
		/* "PID (NAME) STATE PARENT ...", where NAME may hold anything. */
		struct buf status = read_process_file(pid, "stat");
		const char *after_name = strrchr(buf_text(&status), ')');
		if (after_name && strlen(after_name) > 4) {
			struct kinship kinship = {(pid_t)pid, (pid_t)strtol(after_name + 4, NULL, 10)};
			buf_add(kinships, &kinship, sizeof(kinship));
		}
		buf_free(&status);
	}
	closedir(processes);
}

struct timespec
sys_modified(const struct stat *status)
{
	return status->st_mtim;
}

void
sys_adopt_orphans(void)
{
	prctl(PR_SET_CHILD_SUBREAPER, 1L, 0L, 0L, 0L);
}

#endif

double
sys_modified_seconds(const char *path)
{
	struct stat status;

	if (stat(path, &status) < 0)
		return 0;
	struct timespec time = sys_modified(&status);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

double
sys_total_memory_bytes(void)
{
	return (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
}

struct descendants
sys_descendants(pid_t ancestor)
{
	struct buf table = {0};

	list_processes(&table);
	const struct kinship *all = (const struct kinship *)table.data;
	size_t total = table.length / sizeof(*all);
	struct descendants family = {.pids = allocate(total * sizeof(pid_t))};
	for (size_t next = 0;; ancestor = family.pids[next++]) {
		for (size_t i = 0; i < total && family.count < total; i++)
			if (all[i].parent == ancestor)
				family.pids[family.count++] = all[i].pid;
		if (next == family.count)
			break;
	}
	buf_free(&table);
	return family;
}
