#include "job/vram.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

#define NVML_SUCCESS 0
#define NVML_VALUE_NOT_AVAILABLE (~0ULL)

/* nvmlMemory_v2_t and nvmlProcessInfo_t. The older nvmlMemory_t counts what the driver reserves as used. */
struct memory {
	unsigned version;
	unsigned long long total, reserved, free, used;
};

#define MEMORY_VERSION ((unsigned)sizeof(struct memory) | 2U << 24)

struct process {
	unsigned pid;
	unsigned long long used;
	unsigned gpu_instance, compute_instance;
};

static struct {
	int (*init)(void);
	int (*count)(unsigned *count);
	int (*device)(unsigned index, void **device);
	int (*name)(void *device, char *name, unsigned size);
	int (*uuid)(void *device, char *uuid, unsigned size);
	int (*memory)(void *device, struct memory *memory);
	int (*processes)(void *device, unsigned *count, struct process *processes);
} nvml;

#define MAX_DEVICES 64
#define MAX_PROCESSES 256

static struct gpu {
	void *device;
	bool visible;
} gpus[MAX_DEVICES];
static unsigned gpu_count;
static char gpu_name[96];
static bool knows_our_pids;

static bool
find(void *library, const char *name, void *function)
{
	void *address = dlsym(library, name);

	memcpy(function, &address, sizeof(address));
	return address != NULL;
}

static bool
load_nvml(void)
{
	void *library = dlopen("libnvidia-ml.so.1", RTLD_NOW);

	return library && find(library, "nvmlInit_v2", &nvml.init) &&
	       find(library, "nvmlDeviceGetCount_v2", &nvml.count) &&
	       find(library, "nvmlDeviceGetHandleByIndex_v2", &nvml.device) &&
	       find(library, "nvmlDeviceGetName", &nvml.name) &&
	       find(library, "nvmlDeviceGetUUID", &nvml.uuid) &&
	       find(library, "nvmlDeviceGetMemoryInfo_v2", &nvml.memory) &&
	       find(library, "nvmlDeviceGetComputeRunningProcesses_v3", &nvml.processes) &&
	       nvml.init() == NVML_SUCCESS && nvml.count(&gpu_count) == NVML_SUCCESS;
}

/* An entry of CUDA_VISIBLE_DEVICES is an index, or the start of a UUID. */
static struct gpu *
gpu_named(const char *entry)
{
	char uuid[96], *end;
	unsigned long index = strtoul(entry, &end, 10);

	if (!*end)
		return index < gpu_count && gpus[index].device ? &gpus[index] : NULL;
	for (unsigned i = 0; i < gpu_count; i++)
		if (gpus[i].device && nvml.uuid(gpus[i].device, uuid, sizeof(uuid)) == NVML_SUCCESS &&
		    starts_with(uuid, entry))
			return &gpus[i];
	return NULL;
}

/* Returns the one that CUDA calls 0. Like CUDA, it stops at an entry that names no GPU. */
static struct gpu *
mark_visible(const char *visible_devices)
{
	struct list entries = {0};
	struct gpu *first = NULL;

	/* A MIG instance has a UUID of its own, so any GPU may be meant. */
	if (!visible_devices || starts_with(visible_devices, "MIG-")) {
		for (unsigned i = 0; i < gpu_count; i++)
			if (gpus[i].device)
				list_add(&entries, strf("%u", i));
	} else {
		entries = text_split(visible_devices, ", ");
	}
	LIST_EACH (entry, entries) {
		struct gpu *gpu = gpu_named(entry);
		if (!gpu)
			break;
		gpu->visible = true;
		if (!first)
			first = gpu;
	}
	return first;
}

const char *
vram_open(const char *visible_devices)
{
	if (!load_nvml())
		return NULL;
	if (gpu_count > MAX_DEVICES)
		gpu_count = MAX_DEVICES;
	for (unsigned i = 0; i < gpu_count; i++)
		if (nvml.device(i, &gpus[i].device) != NVML_SUCCESS)
			gpus[i].device = NULL;
	const struct gpu *first = mark_visible(visible_devices);
	return first && nvml.name(first->device, gpu_name, sizeof(gpu_name)) == NVML_SUCCESS ? gpu_name
	                                                                                     : NULL;
}

static unsigned
list_users(void *device, struct process processes[MAX_PROCESSES])
{
	unsigned count = MAX_PROCESSES;

	return device && nvml.processes(device, &count, processes) == NVML_SUCCESS ? count : 0;
}

bool
vram_users_have_changed(void)
{
	static unsigned long known_sum;
	unsigned long sum = 0;

	for (const struct gpu *gpu = gpus; gpu < gpus + gpu_count; gpu++) {
		struct process processes[MAX_PROCESSES];
		unsigned count = list_users(gpu->device, processes);
		for (unsigned i = 0; i < count; i++)
			sum += processes[i].pid;
	}
	bool have_changed = sum != known_sum;
	known_sum = sum;
	return have_changed;
}

static double
held_by(const struct descendants *family, void *device)
{
	struct process processes[MAX_PROCESSES];
	unsigned count = list_users(device, processes);
	double held = 0;

	for (unsigned i = 0; i < count; i++)
		for (size_t j = 0; j < family->count; j++)
			if ((pid_t)processes[i].pid == family->pids[j] &&
			    processes[i].used != NVML_VALUE_NOT_AVAILABLE)
				held += (double)processes[i].used;
	return held;
}

double
vram_used_bytes(const struct descendants *family)
{
	double ours = 0, most = 0, everyones = 0;

	for (const struct gpu *gpu = gpus; gpu < gpus + gpu_count; gpu++) {
		struct memory memory = {.version = MEMORY_VERSION};
		double held = held_by(family, gpu->device);
		ours += held;
		/* CUDA may number unlike GPUs otherwise than NVML does, so trust what the server holds. */
		if (held > most && nvml.name(gpu->device, gpu_name, sizeof(gpu_name)) == NVML_SUCCESS)
			most = held;
		if (gpu->visible && nvml.memory(gpu->device, &memory) == NVML_SUCCESS)
			everyones += (double)memory.used;
	}
	/* A server that has just crashed holds nothing, whatever others do. */
	knows_our_pids |= ours > 0;
	return knows_our_pids ? ours : everyones;
}
