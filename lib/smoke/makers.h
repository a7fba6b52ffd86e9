/* The pack's nodes that may still make another's input. One that fails on a family serves the others. */
#ifndef CT_SMOKE_MAKERS_H
#define CT_SMOKE_MAKERS_H

#include "smoke/generator.h"

struct makers;

/* fixed is as for generator_open. */
struct makers *makers_open(const json *object_info, const json *nodes, const json *fixed);
/* A later drop does not change it. */
struct generator makers_generator(struct makers *makers, const char *family);
/* False if the node was no maker for that family. */
bool makers_drop(struct makers *makers, const char *family, const char *node, const char *why);
/* Why the last maker of a type was dropped, or NULL. */
const char *makers_why_lost(struct makers *makers, const char *family, const char *type);

#endif
