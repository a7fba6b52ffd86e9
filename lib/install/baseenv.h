/* Base environments: Python, torch and ComfyUI's requirements, and never anything of a pack's. */
#ifndef CT_INSTALL_BASEENV_H
#define CT_INSTALL_BASEENV_H

#include "install/cache.h"
#include "install/comfyui.h"
#include "install/torch.h"

struct baseenv {
	struct cache_entry entry; /* open */
	const char *venv;         /* may be copied anywhere */
	struct torch torch;
	const char *fingerprint;
	json *description; /* from python_describe */
	bool built_now;
};

/* The one for this ComfyUI and the plan. It is built if it is missing, or with --fresh. */
struct baseenv baseenv_open(const struct comfyui *comfyui);
/* Build it again if it has changed. That takes a walk of every file, so ask only before copying. */
void baseenv_mend(struct baseenv *base, const struct comfyui *comfyui);

#endif
