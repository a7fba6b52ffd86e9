/*
 * Keeps a pack's writes from what a workspace only links to: the user's models, and the files of the cached
 * environment. adr/0012 has the reasons.
 */
#ifndef CT_RUN_PROTECTION_H
#define CT_RUN_PROTECTION_H

#include <sys/types.h>

#include "base/mem.h"

/* The run's environment, in the workspace. */
#define WORKSPACE_VENV "env"

struct protection {
	bool venv;          /* the run has an environment of its own */
	struct list models; /* the real path of each model that is linked */
	struct list places; /* folders and files that hold all of those, and nothing that a run must write */
};

/* Whether this machine lets us mount an overlay in the workspace. */
bool protection_can_mount(void);
/* For struct command's prepare, where it can: what the command writes in the environment is set aside. */
bool protection_mount_venv(void);
/* Once such a command or a server has ended, make that part of the environment, by replacing files. */
void protection_apply_changes(void);
/* Forget what an earlier installation protected, and what was written over its models. */
void protection_clear(void);
void protection_save(const struct protection *protection);

/* In the server's keeper, before each boot: protect what was saved from its children, which get env. */
void protection_enter(struct list *env);
/* The same in another process, which then sees the files as that keeper's server does. */
void protection_join(pid_t keeper);
/* What the children of such a process need in their environment. */
void protection_add_settings(struct list *env);

#endif
