/* Choosing a torch, torchvision and torchaudio that fit together. */
#ifndef CT_INSTALL_TORCH_H
#define CT_INSTALL_TORCH_H

#include "base/mem.h"

struct torch {
	struct list requirements;
	const char *audio; /* the requirement for a torchaudio that fits */
	bool has_audio;    /* it is among them, since ComfyUI requires it */
};

/* The plan's torch, given the text of ComfyUI's requirements. For "latest" the index is asked. */
struct torch torch_choose(const char *comfyui_requirements);

#endif
