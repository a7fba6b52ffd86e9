/* Whether a saved file is what its name says. */
#ifndef CT_PICTURE_FLAW_H
#define CT_PICTURE_FLAW_H

#include "base/mem.h"

/* NULL, or what is wrong with it: "it is empty". Only pictures are looked into. */
const char *picture_flaw(const char *path);

#endif
