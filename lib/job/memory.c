#include "job/memory.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/file.h"
#include "job/vram.h"
#include "run/step.h"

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
sample(struct usage *usage)
{
	double now = clock_now(), resident = 0;

	if (!usage->keeper)
		return;
	if (!usage->family.pids || now - usage->family_seen > FAMILY_SECONDS) {
		free(usage->family.pids);
		usage->family = sys_descendants(usage->keeper);
		usage->family_seen = now;
	}
	for (size_t i = 0; i < usage->family.count; i++)
		if (usage->family.pids[i] != usage->standby)
			resident += sys_resident_bytes(usage->family.pids[i]);
	if (resident == 0)
		return;
	gauge_add(&usage->ram, resident / GIB, now - usage->sampled);
	buf_printf(&usage->timeline, "%.3f,%.3f,", now - usage->started, usage->ram.last);
	if (usage->gpu) {
		gauge_add(&usage->vram, vram_used_bytes(&usage->family) / GIB, now - usage->sampled);
		buf_printf(&usage->timeline, "%.3f", usage->vram.last);
	}
	buf_printf(&usage->timeline, "\n");
	usage->sampled = now;
	usage->samples++;
}

/* As the server has it: a pack's [env_vars] win over our own. */
static const char *
visible_devices(void)
{
	json *install = step_load(LEVEL_INSTALL);

	return json_string_or(json_get(json_get(install, "facts"), "server_env"), "CUDA_VISIBLE_DEVICES",
	                      getenv("CUDA_VISIBLE_DEVICES"));
}

struct usage
usage_start(pid_t keeper, pid_t standby, bool cuda)
{
	struct usage usage = {.keeper = keeper,
	                      .standby = standby,
	                      .gpu = keeper && cuda ? vram_open(visible_devices()) : NULL};

	usage.started = usage.sampled = clock_now();
	buf_printf(&usage.timeline, "# total_ram_gb=%.1f\nt,ram_gb,vram_gb\n",
	           sys_total_memory_bytes() / GIB);
	sample(&usage);
	return usage;
}

void
usage_tick(struct usage *usage)
{
	/* Closely at first, so that a short workflow has a timeline too. */
	double interval = clock_now() - usage->started < 5 ? 0.09 : 0.45;

	if (clock_now() - usage->sampled >= interval)
		sample(usage);
}

static json *
summarise(const struct usage *usage, const struct gauge *gauge)
{
	double span = usage->sampled - usage->started;

	if (!usage->samples)
		return NULL;
	json *summary = json_new_object();
	json_set_number(summary, "peak", gauge->peak);
	json_set_number(summary, "avg", span > 0 ? gauge->integral / span : gauge->last);
	return summary;
}

json *
usage_finish(struct usage *usage, const char *csv_path)
{
	json *resources = json_new_object();

	sample(usage);
	file_write(csv_path, usage->timeline.data, usage->timeline.length);
	json_set(resources, "ram", summarise(usage, &usage->ram));
	if (usage->gpu) {
		json_set(resources, "vram", summarise(usage, &usage->vram));
		json_set_string(resources, "gpu", usage->gpu);
	}
	json_set_number(resources, "total_ram_gb", sys_total_memory_bytes() / GIB);
	json_set_number(resources, "samples", (double)usage->samples);
	return resources;
}
