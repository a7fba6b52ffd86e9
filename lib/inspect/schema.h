/* A node's entry in /object_info, whose V1 and V3 shapes differ. */
#ifndef CT_SCHEMA_H
#define CT_SCHEMA_H

#include "base/json.h"

struct input {
	const char *name;
	const char *type; /* "COMBO" for a list of choices */
	json *choices;    /* of a COMBO */
	json *options;    /* default, min, max, ... */
	bool required;
	bool is_widget; /* it has a value in the editor, and not only a socket */
};

struct inputs {
	struct input *items;
	size_t count;
};

/* Required, then optional: the order of the editor's widgets. Free items. */
struct inputs schema_inputs(const json *node);
const struct input *schema_find(const struct inputs *inputs, const char *name);
/* Whether the input's shape depends on the workflow, as V3's growing and matching inputs do. */
bool input_is_dynamic(const struct input *input);
/* Whether an output of one type may be linked to an input of another. */
bool schema_types_fit(const char *output, const char *input);
/* "COMBO" for a list of choices; NULL when the node has no such output. */
const char *schema_output_type(const json *node, size_t slot);
/* ["ID", slot] */
bool is_link(json *value);

#endif
