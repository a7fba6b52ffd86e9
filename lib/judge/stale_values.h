/* Warnings about saved workflows that ComfyUI accepts, but that may not do what their author meant. */
#ifndef CT_JUDGE_STALE_VALUES_H
#define CT_JUDGE_STALE_VALUES_H

#include "base/json.h"

/* Widget values that no longer fit the pack's nodes, and seeds that the editor will round. */
void stale_values_in_editor_file(const json *workflow, const json *object_info, const json *pack_nodes,
                                 json *findings);
/* Backslashes in file names; for a file in API format, undeclared inputs too, but for open_ended types. */
void stale_values_in_prompt(const json *graph, const json *object_info, const json *open_ended,
                            bool api_format, json *findings);

#endif
