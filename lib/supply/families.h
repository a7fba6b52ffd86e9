/* The table of families of models, and which of them a name tells. ct-hacking(7) has the fields of a row. */
#ifndef CT_SUPPLY_FAMILIES_H
#define CT_SUPPLY_FAMILIES_H

#include "base/json.h"

/* The widget's default, which ComfyUI overrules when the weights say otherwise. */
#define DEFAULT_ENCODER_TYPE "stable_diffusion"

struct family_guess {
	const char *name;    /* a key of the table */
	const char *unknown; /* a sign of a family that has no row, such as "Kolors"; or NULL */
	bool is_named;       /* by a node's own name, or by a workflow's main file or text encoder's type */
};

/* That of families.json, with what templates_learn has added. */
json *families(void);
const char *family_title(const char *family);
/* By whole words. With no sign, the guess has no name. */
struct family_guess family_of_name(const char *name);
/* The names of files have more signs than those of nodes. */
struct family_guess family_of_file(const char *name);

#endif
