/* Pictures, masks and latents that users have, and authors seldom try. */
#ifndef CT_SMOKE_AWKWARD_INPUTS_H
#define CT_SMOKE_AWKWARD_INPUTS_H

#include "smoke/varying.h"

/* The kinds that can be had together. */
enum awkwardness {
	AWKWARD_BATCH = 1 << 0,
	AWKWARD_SIZE = 1 << 1,
	AWKWARD_ALPHA = 1 << 2,
	AWKWARD_PRECISION = 1 << 3,
};

/* Those that the settings have, and the others have not. */
unsigned awkwardness_of(struct case_settings settings, struct case_settings others);
/* In one case. */
void awkward_add(struct varying *varying, unsigned kinds);
/* What the node may ask about the prompt. */
void awkward_add_context(struct varying *varying);
void awkward_add_masks(struct varying *varying);
void awkward_add_video_latent(struct varying *varying);

#endif
