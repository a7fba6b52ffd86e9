/* The family of the stand-ins that a node is first given. */
#ifndef CT_SMOKE_NODE_FAMILIES_H
#define CT_SMOKE_NODE_FAMILIES_H

#include "supply/families.h"

/* By its name, or else by the pack's examples, or else by what it reads from a model's network. */
struct family_guess node_family(const json *object_info, const char *node);
/*
 * reading is the witness's answer: {names: [...], families: {family: [those that its network has]}}.
 * The first family that has the most, or NULL if that is the usual one.
 */
const char *family_by_reading(const json *reading);

#endif
