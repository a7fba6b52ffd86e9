/*
 * Protects models with Landlock, which can only list what may be written: here, everything beside the way
 * to them. So nothing new can be made in the folders on that way. With no places, these do nothing.
 */
#ifndef CT_PROTECT_ALL_BUT_MODELS_H
#define CT_PROTECT_ALL_BUT_MODELS_H

#include "base/mem.h"

/* Bind this process and its children. */
void all_but_models_enforce(struct list places);
/* If HOME or TMPDIR is on the way, move it to a folder of links to its contents. */
void all_but_models_add_settings(struct list places, struct list *env);

#endif
