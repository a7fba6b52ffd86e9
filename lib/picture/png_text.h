/* The workflow that ComfyUI embeds in the pictures that it saves. */
#ifndef CT_PICTURE_PNG_TEXT_H
#define CT_PICTURE_PNG_TEXT_H

#include <stdio.h>

#include "base/mem.h"

#define PNG_SIGNATURE_BYTES 8

struct embedded {
	char *text;        /* the "workflow" chunk, else the "prompt" chunk, else NULL */
	const char *fault; /* why there is no text, when the picture is damaged */
	bool too_large;
};

bool is_png(const char *bytes, size_t length);
/* Reads tEXt, zTXt and iTXt chunks of up to limit bytes from a stream of that length, and seeks past the
 * pixels. */
struct embedded embedded_read(FILE *stream, size_t length, size_t limit);

#endif
