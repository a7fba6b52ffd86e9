/* What workflows read besides the pack: input files and models. */
#ifndef CT_ASSETS_H
#define CT_ASSETS_H

/* Copy the plan's input files, and the contents of its input folders, into the tree's input/. */
void assets_copy_inputs(const char *comfyui);
/* Link each of the plan's models into the tree's models/. The folders are ours, so downloads stay here. */
void assets_link_models(const char *comfyui);

#endif
