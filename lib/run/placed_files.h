/* The files that ct-supply has for a workflow lie in ComfyUI's folders only during that workflow's turn. */
#ifndef CT_RUN_PLACED_FILES_H
#define CT_RUN_PLACED_FILES_H

#include "base/json.h"

/*
 * Take away those that were placed before, also by the witness, and place these: an array, or NULL for none.
 * Each has a target in ComfyUI's tree, and a stub, a JSON document, or a source that is absolute or in the
 * run directory. No other file is replaced.
 */
void placed_files_set(const json *files);
/* Append one with its target, and return it. */
json *placed_files_add(json *files, const char *target);

#endif
