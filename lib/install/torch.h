/* Choosing a torch, torchvision and torchaudio that fit together. */
#ifndef CT_TORCH_H
#define CT_TORCH_H

#include "base/mem.h"

/* The requirements for the plan's torch. Where it names no version, the index is asked for the newest. */
struct list torch_requirements(void);

#endif
