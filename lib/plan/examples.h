/* The workflows that lie anywhere in a pack, and which of them are no examples. */
#ifndef CT_PLAN_EXAMPLES_H
#define CT_PLAN_EXAMPLES_H

#include "base/json.h"

/* Where ComfyUI itself looks. */
#define USUAL_FOLDERS "example_workflows", "example", "examples", "workflow", "workflows"

/* The likeliest first. */
enum place {
	PLACE_BELOW_USUAL, /* JSON at any depth in those folders or in tests/, in any letter case */
	PLACE_ELSEWHERE,
	PLACE_PICTURE,
	PLACE_COUNT,
};

struct examples {
	struct list at[PLACE_COUNT]; /* paths within the pack, sorted */
	json *left_out;              /* {path: why it is no example}, of those that are in no place */
};

/*
 * usual are the files that the caller has already. They are not found again, and if has_usual says that one
 * is a workflow, the pack's tests are no examples. project is its name in the registry, or NULL.
 */
struct examples examples_find(const char *pack, const char *project, const struct list *usual,
                              bool has_usual);

#endif
