/* What is kept of a node's first good case: a thumbnail, and its result for the editor level to show. */
#ifndef CT_SMOKE_KEPT_OUTPUTS_H
#define CT_SMOKE_KEPT_OUTPUTS_H

#include "judge/case_file.h"

/* Of the case that ran last. Returns the path of the thumbnail, or NULL when the case made no picture. */
const char *smoke_keep_outputs(const struct case_record *record);

#endif
