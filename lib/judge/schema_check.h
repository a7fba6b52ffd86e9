/* As much of ComfyUI's validation as /object_info allows, for a server without the witness. */
#ifndef CT_JUDGE_SCHEMA_CHECK_H
#define CT_JUDGE_SCHEMA_CHECK_H

#include "base/json.h"

/* In the shape of the witness's answer, and marked "estimated". */
json *schema_check(json *graph, const json *object_info);

#endif
