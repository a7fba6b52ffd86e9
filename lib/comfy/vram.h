/* GPU memory, through NVIDIA's NVML, which is loaded at run time where it exists. */
#ifndef CT_VRAM_H
#define CT_VRAM_H

#include <stdbool.h>

#include "base/sys.h"

/* The name of the first GPU, or NULL when there is no NVML or no GPU. Call this first. */
const char *vram_open(void);
/* What these processes hold. In a container NVML's process ids are not ours: then, all that is in use. */
double vram_used_bytes(const struct family *family);

#endif
