/* What lies in ComfyUI's tree while stand-ins are allowed: a stub for each of the pack's outlines, and
 * settings. */
#ifndef CT_RUN_STAND_IN_FILES_H
#define CT_RUN_STAND_IN_FILES_H

#include "base/json.h"

/* ComfyUI-Manager's, in the workspace. */
#define MODEL_LIST "model-list.json"
/* In the cache, with a folder for each address of the hub. */
#define HUB_CACHES "hub"

/* Append them to an array for placed_files_set, and return that. */
json *stand_in_files_add(json *files, bool is_for_cases);
/* Whether a choice in a list of models is such a stub; and whether it is a file of --models. */
bool choice_is_outline(const char *choice);
bool choice_is_real_model(const char *choice);
char *hub_cache(void);

#endif
