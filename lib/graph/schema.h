/* A node's entry in /object_info, whose V1 and V3 shapes differ. */
#ifndef CT_GRAPH_SCHEMA_H
#define CT_GRAPH_SCHEMA_H

#include "base/json.h"

/* V3's choice that brings inputs of its own, and its row of like sockets that grows. */
#define DYNAMIC_COMBO "COMFY_DYNAMICCOMBO_V3"
#define AUTOGROW "COMFY_AUTOGROW_V3"

struct input {
	const char *name;
	const char *type;   /* "COMBO" for a list of choices */
	const char *widget; /* the type of its value in the editor; NULL when it is only a socket */
	json *choices;      /* of a COMBO or a DYNAMIC_COMBO */
	json *options;      /* default, min, max, ... */
	bool required;
	bool computed; /* read from source that does not tell its type */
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
/* Whether it is a socket, whatever its type. */
bool input_is_forced(const struct input *input);
/* Whether it has a place in a saved node's widgets_values. */
bool input_is_saved(const struct input *input);
/* Whether its value is a list of choices, and not one. */
bool input_takes_several(const struct input *input);
/* What may be linked to it: "A" or "A,B". */
const char *input_link_type(const struct input *input);
/* The inputs that a DYNAMIC_COMBO brings when set to key, named "input.part"; else none. */
struct inputs input_branch(const struct input *input, const char *key);
/* Every socket that an AUTOGROW can have, named "input.part"; else none. */
struct inputs input_row(const struct input *input);
/* Whether an input with these options lists the files that users upload. */
bool options_list_uploads(const json *options);
/* The members of "A,B". */
struct list schema_types(const char *type);
/* Whether an output of one type may be linked to an input of another. */
bool schema_types_fit(const char *output, const char *input);
/* Whether a type has every member of another. */
bool schema_type_covers(const char *wide, const char *narrow);
/* "COMBO" for a list of choices; NULL when the node has no such output. */
const char *schema_output_type(const json *node, size_t slot);
/* ["ID", slot] */
bool is_link(json *value);
/* An array with the python_module of each pack that has a node. */
json *schema_pack_modules(const json *object_info);

#endif
