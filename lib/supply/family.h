/* Which family of models a workflow, a node or a file is for, by the signs in families.json. */
#ifndef CT_SUPPLY_FAMILY_H
#define CT_SUPPLY_FAMILY_H

#include "base/json.h"

struct family_guess {
	const char *name;    /* a key of families.json */
	const char *unknown; /* a sign of a family that has no row, such as "hunyuan_video"; or NULL */
	bool is_named;       /* by a workflow's main file or its text encoder's type */
};

json *families(void);
/* saved is the editor's file, or NULL. */
struct family_guess family_of_workflow(const json *prompt, const json *saved);
/* From its name, or else its category or its pack's name. With no sign, the guess has no name. */
struct family_guess family_of_node(const json *object_info, const char *type);
/* NULL if the name has no sign. */
const char *family_of_file(const char *name);
/* The family of its loader's type, unless the file is named for that of the workflow. */
const char *family_of_encoder(const json *loader_inputs, const char *file, const char *of_workflow);

#endif
