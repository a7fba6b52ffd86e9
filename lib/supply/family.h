/* Which family of models a workflow, a node or a text encoder is for. */
#ifndef CT_SUPPLY_FAMILY_H
#define CT_SUPPLY_FAMILY_H

#include "supply/families.h"

/* saved is the editor's file. Either may be NULL. */
struct family_guess family_of_workflow(const json *prompt, const json *saved);
/* From its name, or else its category or its pack's name. With no sign, the guess has no name. */
struct family_guess family_of_node(const json *object_info, const char *type);
/* That of the workflow, unless its loader's type is for another. */
const char *family_of_encoder(const json *loader_inputs, const char *of_workflow);

#endif
