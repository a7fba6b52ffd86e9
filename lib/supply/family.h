/* Which family of models a workflow is for. The families are rows of the stand-ins' families.json. */
#ifndef CT_SUPPLY_FAMILY_H
#define CT_SUPPLY_FAMILY_H

#include "base/json.h"

struct family_guess {
	const char *name;    /* a key of families.json */
	const char *unknown; /* a sign of a family that has no row, such as "hunyuan_video"; or NULL */
};

json *families(void);
/* saved is the editor's file, or NULL. */
struct family_guess family_of_workflow(const json *rows, const json *prompt, const json *saved);
/* The family that a file's name speaks for, or NULL. */
const char *family_of_file(const json *rows, const char *name);

#endif
