/* Animated WebP, which ComfyUI saves and most ffmpegs cannot read. They do read each of its frames. */
#ifndef CT_EXPECT_WEBP_H
#define CT_EXPECT_WEBP_H

#include "expect/decoder.h"

bool webp_is_animated(const char *path);
/* NULL, or why it cannot be read. */
const char *webp_load_animation(const char *path, struct media *media);

#endif
