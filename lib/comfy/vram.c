#include "comfy/vram.h"

#include <dlfcn.h>
#include <string.h>

#include "base/mem.h"

#define NVML_SUCCESS 0
#define NVML_VALUE_NOT_AVAILABLE (~0ULL)

/* nvmlMemory_t and nvmlProcessInfo_t. */
struct memory {
	unsigned long long total, free, used;
};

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
	int (*memory)(void *device, struct memory *memory);
	int (*processes)(void *device, unsigned *count, struct process *processes);
} nvml;

static unsigned device_count;

static bool
find(void *library, const char *name, void *function)
{
	void *address = dlsym(library, name);

	memcpy(function, &address, sizeof(address));
	return address != NULL;
}

const char *
vram_open(void)
{
	static char name[96];
	void *library = dlopen("libnvidia-ml.so.1", RTLD_NOW), *device;

	if (library && find(library, "nvmlInit_v2", &nvml.init) &&
	    find(library, "nvmlDeviceGetCount_v2", &nvml.count) &&
	    find(library, "nvmlDeviceGetHandleByIndex_v2", &nvml.device) &&
	    find(library, "nvmlDeviceGetName", &nvml.name) &&
	    find(library, "nvmlDeviceGetMemoryInfo", &nvml.memory) &&
	    find(library, "nvmlDeviceGetComputeRunningProcesses_v3", &nvml.processes) &&
	    nvml.init() == NVML_SUCCESS && nvml.count(&device_count) == NVML_SUCCESS &&
	    nvml.device(0, &device) == NVML_SUCCESS && nvml.name(device, name, sizeof(name)) == NVML_SUCCESS)
		return name;
	return NULL;
}

static double
held_by(const struct family *family, void *device)
{
	struct process processes[256];
	unsigned count = COUNT(processes);
	double held = 0;

	if (nvml.processes(device, &count, processes) != NVML_SUCCESS)
		return 0;
	for (unsigned i = 0; i < count; i++)
		for (size_t j = 0; j < family->count; j++)
			if ((pid_t)processes[i].pid == family->pids[j] &&
			    processes[i].used != NVML_VALUE_NOT_AVAILABLE)
				held += (double)processes[i].used;
	return held;
}

double
vram_used_bytes(const struct family *family)
{
	double ours = 0, everyones = 0;

	for (unsigned i = 0; i < device_count; i++) {
		struct memory memory;
		void *device;
		if (nvml.device(i, &device) != NVML_SUCCESS)
			continue;
		ours += held_by(family, device);
		if (nvml.memory(device, &memory) == NVML_SUCCESS)
			everyones += (double)memory.used;
	}
	return ours > 0 ? ours : everyones;
}
