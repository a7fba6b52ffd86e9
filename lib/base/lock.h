/* Locks on files. One lasts until its holder closes it or dies, which makes it a proof of life. */
#ifndef CT_BASE_LOCK_H
#define CT_BASE_LOCK_H

#include <sys/types.h>

/* The descriptor that holds the lock, or -1 when another process has it. Forks do not inherit it. */
int lock_take(const char *path);
/* The process that holds the lock, or 0. Never ask about a lock of your own: that releases it. */
pid_t lock_holder(const char *path);

#endif
