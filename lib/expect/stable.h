/* Outputs without what differs from one run or machine to the next. */
#ifndef CT_EXPECT_STABLE_H
#define CT_EXPECT_STABLE_H

#include "base/json.h"

/* A copy with marks in place of memory addresses, of the path of the run's ComfyUI, and of its random names.
 */
json *stable_values(json *values);
/* Append a file in a form that is fit to compare: the same for a text, and a safetensors file without its
 * metadata. */
bool stable_contents(const char *path, struct buf *into);

#endif
