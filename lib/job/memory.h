/* The memory of the server and its children over one workflow. */
#ifndef CT_JOB_MEMORY_H
#define CT_JOB_MEMORY_H

#include "base/json.h"
#include "base/sys.h"

struct gauge {
	double peak, integral, last;
};

struct memory_use {
	pid_t keeper; /* 0 when the server is not ours, and cannot be measured */
	pid_t standby;
	const char *gpu;
	struct descendants family;
	double started, sampled, family_seen;
	size_t samples;
	struct gauge ram, vram;
	double vram_beside_torch; /* in GiB: CUDA's context, above all */
	struct buf timeline;
};

struct memory_use memory_start(pid_t keeper, pid_t standby, bool cuda);
/* Takes a sample if one is due. Call it often. */
void memory_tick(struct memory_use *memory);
/* How much of the last sample of VRAM was torch's. */
void memory_note_torch_share(struct memory_use *memory, double bytes);
/* For the peak of torch's share, which may lie between two samples. */
void memory_note_vram_peak(struct memory_use *memory, double bytes);
/* Write the timeline as CSV, and return the "resources" of the results. */
json *memory_finish(struct memory_use *memory, const char *csv_path);

#endif
