/* The folder of --models, as the private tree gets it. */
#ifndef CT_INSTALL_MODELS_H
#define CT_INSTALL_MODELS_H

#include "protect/protection.h"

/*
 * Put each model into the tree's models/, whose folders are ours, so that downloads stay here.
 * Returns what must be protected, since it is only linked.
 */
struct protection models_link(const char *comfyui);

#endif
