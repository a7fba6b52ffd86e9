/* What the editor sends beside a prompt, which some nodes read. */
#ifndef CT_SMOKE_PNGINFO_H
#define CT_SMOKE_PNGINFO_H

#include "base/json.h"

/* The prompt's extra_data: its graph in the editor's format, without positions. */
json *pnginfo_of(const json *prompt, const json *object_info);

#endif
