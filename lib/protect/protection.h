/*
 * Keeps a pack's writes from what a workspace only links to: the user's models, and the files of the cached
 * environment. adr/0012 has the reasons.
 */
#ifndef CT_PROTECT_PROTECTION_H
#define CT_PROTECT_PROTECTION_H

#include <sys/types.h>

#include "base/mem.h"
#include "protect/overlay.h"

struct protection {
	bool venv;          /* the run has an environment of its own */
	struct list models; /* the real path of each model that is linked */
	struct list places; /* folders and files that hold all of those, and nothing that a run must write */
};

/* Forget what an earlier installation protected, and what was written over its models. */
void protection_clear(void);
/* Returns what protects the linked models: "mounts", "landlock" or "audit-hook"; NULL without any. */
const char *protection_save(const struct protection *protection);

/* In the server's keeper, once: protect what was saved from its children. */
void protection_enter(void);
/* The same in another process, which then sees the files as that keeper's server does. */
void protection_join(pid_t keeper);
/* What the children of such a process need in their environment. */
void protection_add_settings(struct list *env);

#endif
