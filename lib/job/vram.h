/* GPU memory, through NVIDIA's NVML, which is loaded at run time where it exists. */
#ifndef CT_JOB_VRAM_H
#define CT_JOB_VRAM_H

#include <stdbool.h>

#include "base/sys.h"

/*
 * Call this first, with the server's CUDA_VISIBLE_DEVICES or NULL. Returns NULL when there is no NVML or no
 * GPU. Else the name of the first visible GPU, which later becomes that of the GPU that the server is seen to
 * use.
 */
const char *vram_open(const char *visible_devices);
/* Whether a process has begun or ceased to use a GPU since the last call. */
bool vram_users_have_changed(void);
/* What these processes hold. In a container NVML's process ids are not ours: then, all in use on visible
 * GPUs. */
double vram_used_bytes(const struct descendants *family);

#endif
