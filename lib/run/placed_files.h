/* The files that ct-supply has for a workflow lie in ComfyUI's folders only during that workflow's turn. */
#ifndef CT_RUN_PLACED_FILES_H
#define CT_RUN_PLACED_FILES_H

#include "base/json.h"

/*
 * Take away those that were placed before, and place these: an array of {source, target}, or NULL for none.
 * A source is absolute or in the run directory, and a target is in ComfyUI's tree. No other file is replaced.
 */
void placed_files_set(const json *files);

#endif
