/* When ComfyUI changed a name, by the history of a local repository. */
#ifndef CT_API_HISTORY_H
#define CT_API_HISTORY_H

#include "judge/api.h"

/* "ComfyUI removed it in 1a2b3c4 (v0.3.1); it is now comfy.sd.load". NULL if git cannot tell. */
const char *history_of(const char *repository, const char *commit, const struct api_fact *fact);

#endif
