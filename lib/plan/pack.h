/* The pack that the command line names: a folder, or a repository to clone. */
#ifndef CT_PLAN_PACK_H
#define CT_PLAN_PACK_H

#include "base/json.h"

struct pack {
	const char *dir;    /* absolute */
	const char *source; /* as typed, without credentials */
	const char *branch; /* as asked for, or NULL */
};

/* False for anything that is, or looks meant as, a path on this machine. */
bool source_is_remote(const char *source);
/* A remote one is cloned into the folder clones. What is not a pack ends the program. */
struct pack pack_open(const char *source, const char *branch, const char *clones);
/* The plan's "pack". */
json *pack_describe(const struct pack *pack, struct list *warnings);
/* Give such a description the name of the folder that the registry installs, if the pack has an id. */
void pack_take_registry_name(json *description);

#endif
