/* The workflow that ComfyUI embeds in the pictures that it saves. */
#ifndef CT_PICTURE_PNG_TEXT_H
#define CT_PICTURE_PNG_TEXT_H

#include "base/mem.h"

struct embedded {
	char *text;        /* the "workflow" chunk, else the "prompt" chunk, else NULL */
	const char *fault; /* why there is no text, when the picture is damaged */
	bool too_large;
};

bool is_png(const char *bytes, size_t length);
/* Reads tEXt, zTXt and iTXt chunks of up to limit bytes, and decodes no pixels. */
struct embedded embedded_read(const char *bytes, size_t length, size_t limit);

#endif
