/* Bringing an installed pack up to date without installing it again. */
#ifndef CT_INSTALL_UPDATE_H
#define CT_INSTALL_UPDATE_H

#include "run/installation.h"

/*
 * Make these files of the pack, and the inputs, what an install would make them, in the tree that
 * these facts describe. Returns NULL, or why only an install can.
 */
const char *update_files(const struct installation *facts, const struct list *files);

#endif
