/* As much of ComfyUI's validation as /object_info allows, for a server without the witness. */
#ifndef CT_ESTIMATE_H
#define CT_ESTIMATE_H

#include "base/json.h"

/* In the shape of the witness's answer, and marked "estimated". */
json *estimate_validation(json *graph, const json *object_info);

#endif
