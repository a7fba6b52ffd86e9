/* The guard, for what ct makes a pack do unasked. The witness's guarding/ does the work; see adr/0014. */
#ifndef CT_SERVER_GUARD_H
#define CT_SERVER_GUARD_H

#include "run/installation.h"
#include "run/level.h"

/* Where an isolated server has its home, and where it keeps the files of the tree that it changes. */
const char *guard_home(void);
const char *guard_originals(void);
/* "landlock" if the kernel backs the audit hook here, else "audit-hook". */
const char *guard_means(void);

/* The server's descriptor for the kernel's rules. */
#define GUARD_RULES_FD 4
/* Those rules, or 0 where the kernel has none. */
int guard_open_rules(const struct installation *install);
/* For a server that is bound by them from its start: its command's prepare, and its settings. */
bool guard_enforce_rules(void);
void guard_add_settings(struct list *env);
/* False if the pack has started or opened something that the rules do not bind. */
bool guard_switch_on(const char *url, enum guard guard);

bool guard_has_attempts(void);
/* The facts about what was stopped since the last call. */
json *guard_take_attempts(void);
/* Take them, and add them to a step's "unchecked" as those of this subject. False if there are none. */
bool guard_note_attempts(json *facts, const char *subject);

#endif
