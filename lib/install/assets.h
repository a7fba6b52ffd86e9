/* What workflows read besides the pack: input files and models. */
#ifndef CT_INSTALL_ASSETS_H
#define CT_INSTALL_ASSETS_H

#include "base/tree.h"

/* What counts as the contents of a folder of inputs or models. */
struct tree assets_in(const char *folder);
/* Copy the plan's input files, and the contents of its input folders, into the tree's input/. */
void assets_copy_inputs(const char *comfyui);
/* The name in input/ of something that was copied last time and would not be now, or NULL. */
const char *assets_lost_input(void);

#endif
