/* The pack and those that it depends on, in custom_nodes/, and what their comfy-env files say. */
#ifndef CT_INSTALL_PACKS_H
#define CT_INSTALL_PACKS_H

#include "base/json.h"

struct packs {
	struct list folders;       /* each after those that it depends on, so ours is the last */
	struct list cuda_packages; /* what a CPU lane goes without */
	json *env_vars;            /* for the server */
};

/* Copy them all, and run none of their code. */
struct packs packs_place(const char *custom_nodes);

#endif
