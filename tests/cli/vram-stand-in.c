/* Stands in for libnvidia-ml.so.1: one GPU with 3 GiB in use, of which STAND_IN_PID holds 1. */
#include <stdio.h>
#include <stdlib.h>

#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#define GIB (1ULL << 30)

struct process {
	unsigned pid;
	unsigned long long used;
	unsigned gpu_instance, compute_instance;
};

int
nvmlInit_v2(void)
{
	return 0;
}

int
nvmlDeviceGetCount_v2(unsigned *count)
{
	*count = 1;
	return 0;
}

int
nvmlDeviceGetHandleByIndex_v2(unsigned index, void **device)
{
	*device = NULL;
	return index != 0;
}

int
nvmlDeviceGetName(void *device, char *name, unsigned size)
{
	(void)device;
	snprintf(name, size, "Stand-in GPU");
	return 0;
}

int
nvmlDeviceGetMemoryInfo(void *device, unsigned long long total_free_used[3])
{
	(void)device;
	total_free_used[2] = 3 * GIB;
	return 0;
}

int
nvmlDeviceGetComputeRunningProcesses_v3(void *device, unsigned *count, struct process *processes)
{
	const char *pid = getenv("STAND_IN_PID");

	(void)device;
	*count = 1;
	processes[0] = (struct process){.pid = pid ? (unsigned)strtoul(pid, NULL, 10) : 0, .used = GIB};
	return 0;
}
