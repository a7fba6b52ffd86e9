/*
 * Stands in for libnvidia-ml.so.1: two GPUs, with 3 and 5 GiB in use. STAND_IN_PID holds 1 on the second,
 * and with STAND_IN_LEAVES only until the first sample has been taken.
 */
#include <stdio.h>
#include <stdlib.h>

#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#define GIB (1ULL << 30)

struct process {
	unsigned pid;
	unsigned long long used;
	unsigned gpu_instance, compute_instance;
};

struct memory {
	unsigned version;
	unsigned long long total, reserved, free, used;
};

static int numbers[] = {0, 1};
static int was_sampled;

int
nvmlInit_v2(void)
{
	return 0;
}

int
nvmlDeviceGetCount_v2(unsigned *count)
{
	*count = 2;
	return 0;
}

int
nvmlDeviceGetHandleByIndex_v2(unsigned index, void **device)
{
	*device = &numbers[index % 2];
	return index > 1;
}

int
nvmlDeviceGetName(void *device, char *name, unsigned size)
{
	snprintf(name, size, "Stand-in %d", *(int *)device);
	return 0;
}

int
nvmlDeviceGetUUID(void *device, char *uuid, unsigned size)
{
	snprintf(uuid, size, "GPU-abc%d-0000", *(int *)device);
	return 0;
}

int
nvmlDeviceGetMemoryInfo_v2(void *device, struct memory *memory)
{
	was_sampled |= device == &numbers[1];
	memory->reserved = GIB;
	memory->used = (*(int *)device ? 5 : 3) * GIB;
	return memory->version != 0x02000028;
}

int
nvmlDeviceGetComputeRunningProcesses_v3(void *device, unsigned *count, struct process *processes)
{
	const char *pid = getenv("STAND_IN_PID");

	*count = device == &numbers[1] && !(was_sampled && getenv("STAND_IN_LEAVES"));
	processes[0] = (struct process){.pid = pid ? (unsigned)strtoul(pid, NULL, 10) : 0, .used = GIB};
	return 0;
}
