/* PNG pictures, through libpng. */
#ifndef CT_PICTURE_PICTURE_H
#define CT_PICTURE_PICTURE_H

#include <stdint.h>

#include "base/mem.h"

#define PICTURE_MAX_SIDE 16384

struct picture {
	unsigned width, height;
	uint32_t *pixels; /* row after row; the bytes of each are red, green, blue and alpha */
};

/* NULL, or why the bytes cannot be read as a picture. Free pixels. */
const char *picture_decode(const struct buf *png, struct picture *picture);
/* Whether all but a few specks have one colour. */
bool picture_is_blank(const struct picture *picture);
/* Write a PNG that picture_decode took, with JSON text under a keyword, as ComfyUI's own pictures have it. */
void picture_save_with_json(const char *path, const struct buf *png, const char *keyword, const char *text);

#endif
