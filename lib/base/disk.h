/* Telling a full disk from a message that only sounds like one. */
#ifndef CT_BASE_DISK_H
#define CT_BASE_DISK_H

#include <stdbool.h>

/* Whether text has the system's words for a full disk. Takes NULL. */
bool disk_is_blamed(const char *text);
/* Whether it has them with the error's number, as a failed write leaves them, and not from a raise. */
bool disk_error_is_genuine(const char *text);
/* Whether the file system that holds this path has next to no room. */
bool disk_is_nearly_full(const char *path);

#endif
