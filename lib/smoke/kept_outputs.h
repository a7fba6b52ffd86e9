/* What is kept of a node's first good case: a thumbnail, and its result for the editor level to show. */
#ifndef CT_SMOKE_KEPT_OUTPUTS_H
#define CT_SMOKE_KEPT_OUTPUTS_H

#include "smoke/trial.h"

/* Returns the path of the thumbnail, or NULL when the case made no picture. */
const char *smoke_keep_outputs(const struct trial *trial, const struct sketch *sketch, const char *stem);

#endif
