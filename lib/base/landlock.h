/* Linux's Landlock, by which a process gives up writing outside some folders. It takes no privilege. */
#ifndef CT_BASE_LANDLOCK_H
#define CT_BASE_LANDLOCK_H

#include "base/mem.h"

bool landlock_is_available(void);
/* A descriptor for rules that allow writing in these folders and files, or -1. Links are passed over. */
int landlock_rules(const struct list *writable);
/* Bind this process and its children, for good. False with errno set. */
bool landlock_enforce(int rules);

#endif
