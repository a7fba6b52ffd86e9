#include "job/memory.h"

#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/file.h"
#include "job/vram.h"
#include "run/installation.h"
#include "run/rundir.h"

#define GIB (1024.0 * MIB)
/* Listing processes costs far more than measuring them. */
#define FAMILY_SECONDS 2.0

static void
gauge_add(struct gauge *gauge, double value, double seconds)
{
	gauge->integral += value * seconds;
	gauge->last = value;
	if (value > gauge->peak)
		gauge->peak = value;
}

static void
sample(struct memory_use *memory)
{
	double now = clock_now(), resident = 0;

	if (!memory->keeper)
		return;
	if ((memory->gpu && vram_users_have_changed()) || !memory->family.pids ||
	    now - memory->family_seen > FAMILY_SECONDS) {
		free(memory->family.pids);
		memory->family = sys_descendants(memory->keeper);
		memory->family_seen = now;
	}
	for (size_t i = 0; i < memory->family.count; i++)
		if (memory->family.pids[i] != memory->standby)
			resident += sys_resident_bytes(memory->family.pids[i]);
	if (resident == 0)
		return;
	gauge_add(&memory->ram, resident / GIB, now - memory->sampled);
	buf_printf(&memory->timeline, "%.3f,%.3f,", now - memory->started, memory->ram.last);
	if (memory->gpu) {
		gauge_add(&memory->vram, vram_used_bytes(&memory->family) / GIB, now - memory->sampled);
		buf_printf(&memory->timeline, "%.3f", memory->vram.last);
	}
	buf_printf(&memory->timeline, "\n");
	memory->sampled = now;
	memory->samples++;
}

/* As the server has it: a pack's [env_vars] win over our own. */
static const char *
visible_devices(void)
{
	return json_string_or(installation_of(rundir())->server_env, "CUDA_VISIBLE_DEVICES",
	                      getenv("CUDA_VISIBLE_DEVICES"));
}

struct memory_use
memory_start(pid_t keeper, pid_t standby, bool cuda)
{
	struct memory_use memory = {.keeper = keeper,
	                            .standby = standby,
	                            .gpu = keeper && cuda ? vram_open(visible_devices()) : NULL};

	memory.started = memory.sampled = clock_now();
	buf_printf(&memory.timeline, "# total_ram_gb=%.1f\nt,ram_gb,vram_gb\n",
	           sys_total_memory_bytes() / GIB);
	sample(&memory);
	return memory;
}

void
memory_tick(struct memory_use *memory)
{
	/* Closely at first, so that a short workflow has a timeline too. */
	double interval = clock_now() - memory->started < 5 ? 0.09 : 0.45;

	if (clock_now() - memory->sampled >= interval)
		sample(memory);
}

void
memory_note_torch_share(struct memory_use *memory, double bytes)
{
	memory->vram_beside_torch = fmax(0, memory->vram.last - bytes / GIB);
}

void
memory_note_vram_peak(struct memory_use *memory, double bytes)
{
	memory->vram.peak = fmax(memory->vram.peak, memory->vram_beside_torch + bytes / GIB);
}

static json *
summarise(const struct memory_use *memory, const struct gauge *gauge)
{
	double span = memory->sampled - memory->started;

	if (!memory->samples)
		return NULL;
	json *summary = json_new_object();
	json_set_number(summary, "peak", gauge->peak);
	json_set_number(summary, "avg", span > 0 ? gauge->integral / span : gauge->last);
	return summary;
}

json *
memory_finish(struct memory_use *memory, const char *csv_path)
{
	json *resources = json_new_object();

	sample(memory);
	file_write(csv_path, memory->timeline.data, memory->timeline.length);
	json_set(resources, "ram", summarise(memory, &memory->ram));
	if (memory->gpu) {
		json_set(resources, "vram", summarise(memory, &memory->vram));
		json_set_string(resources, "gpu", memory->gpu);
	}
	json_set_number(resources, "total_ram_gb", sys_total_memory_bytes() / GIB);
	json_set_number(resources, "samples", (double)memory->samples);
	return resources;
}
