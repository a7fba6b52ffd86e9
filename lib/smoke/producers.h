/* The pack's nodes that may still make another's input. One that fails on a family serves the others. */
#ifndef CT_SMOKE_PRODUCERS_H
#define CT_SMOKE_PRODUCERS_H

#include "smoke/generator.h"

struct producers;

/* fixed is as for generator_open. */
struct producers *producers_open(const json *object_info, const json *nodes, const json *fixed);
/* A later drop does not change it. */
struct generator producers_generator(struct producers *producers, const char *family);
/* It is tried in its next way, if it has one. False if the node was no producer for that family. */
bool producers_drop(struct producers *producers, const char *family, const char *node, const char *why);
/* Why the first producer of a type was dropped, or NULL. */
const char *producers_why_lost(struct producers *producers, const char *family, const char *type);

#endif
